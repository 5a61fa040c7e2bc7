import { lazy, Suspense, type ComponentType } from "react";
import { Route, Routes } from "react-router";
import { Boundary } from "./shell/Boundary";
import { ShopFrame } from "./shell/ShopFrame";
import { SignedIn } from "./shell/SignedIn";
import Home from "./shop/Home";
import { Loading, NotFound } from "./ui/states";

/** Every page but the first loads its script when it is opened. */
function page(load: () => Promise<{ default: ComponentType }>) {
  const Page = lazy(load);
  return <Page />;
}

const order = <Route path="orders/:id" element={page(() => import("./orders/Order"))} />;
const chat = <Route path="chats/:id" element={page(() => import("./chat/Chat"))} />;
const orderSearch = <Route path="orders" element={page(() => import("./orders/OrderSearch"))} />;

const routes = (
  <Routes>
    <Route element={<ShopFrame />}>
      <Route index element={<Home />} />
      <Route path="sign-in" element={page(() => import("./account/SignIn"))} />
      <Route path="goods/:id" element={page(() => import("./shop/Product"))} />
      <Route path="pets/:id" element={page(() => import("./shop/Pet"))} />
      <Route path="sales/:id" element={page(() => import("./shop/FlashSale"))} />
      <Route path="services" element={page(() => import("./booking/Services"))} />
      <Route path="posts" element={page(() => import("./community/Posts"))} />
      <Route path="posts/:id" element={page(() => import("./community/Post"))} />
      <Route element={<SignedIn />}>
        <Route path="favourites" element={page(() => import("./shop/Favourites"))} />
        <Route path="cart" element={page(() => import("./checkout/Cart"))} />
        <Route path="cart/:id" element={page(() => import("./checkout/Checkout"))} />
        <Route path="payments/:id" element={page(() => import("./checkout/Payment"))} />
        <Route path="orders" element={page(() => import("./orders/MyOrders"))} />
        {order}
        <Route path="services/:id" element={page(() => import("./booking/Book"))} />
        <Route path="bookings" element={page(() => import("./booking/MyBookings"))} />
        <Route path="chats" element={page(() => import("./chat/MyChats"))} />
        {chat}
        <Route path="inbox" element={page(() => import("./account/Inbox"))} />
        <Route path="inbox/:id" element={page(() => import("./account/Subject"))} />
        <Route path="wallet" element={page(() => import("./account/Wallet"))} />
        <Route path="me" element={page(() => import("./account/Me"))} />
        <Route path="profile" element={page(() => import("./account/Profile"))} />
        <Route path="cases" element={page(() => import("./account/Cases"))} />
      </Route>
      <Route path="*" element={<NotFound />} />
    </Route>
    <Route element={<SignedIn />}>
      <Route path="store/:storeId" element={page(() => import("./store/StoreFrame"))}>
        <Route index element={page(() => import("./store/Today"))} />
        {orderSearch}
        {order}
        <Route path="calendar" element={page(() => import("./store/Calendar"))} />
        <Route path="chats" element={page(() => import("./store/Desk"))} />
        {chat}
        <Route path="catalogue" element={page(() => import("./store/Catalogue"))} />
        <Route path="catalogue/import" element={page(() => import("./store/Import"))} />
        <Route path="revenue" element={page(() => import("./store/Revenue"))} />
      </Route>
      <Route path="admin" element={page(() => import("./admin/AdminFrame"))}>
        <Route index element={page(() => import("./admin/Stores"))} />
        {orderSearch}
        {order}
        <Route path="disputes" element={page(() => import("./admin/Disputes"))} />
        <Route path="disputes/:id" element={page(() => import("./admin/Dispute"))} />
        <Route path="moderation" element={page(() => import("./admin/Moderation"))} />
        <Route path="announcements" element={page(() => import("./admin/Announcements"))} />
      </Route>
    </Route>
  </Routes>
);

export const AppRoutes = () => (
  <Boundary>
    <Suspense fallback={<Loading />}>{routes}</Suspense>
  </Boundary>
);
