import { CalendarDays, ChartColumn, ListChecks, MessageCircle, Package, Tags } from "lucide-react";
import { useParams } from "react-router";
import { graphql, type ResultOf } from "../api/graphql";
import { useLiveBookings } from "../booking/BookingCard";
import { useLiveChats } from "../chat/summary";
import { t } from "../lib/i18n";
import { useLiveOrders } from "../orders/summary";
import { BackToShop, Frame } from "../shell/Frame";
import { NotFound, Query } from "../ui/states";
import { Workplace } from "./context";

const Details = graphql(
  `
    query Workplace($id: ID!) {
      store(id: $id) {
        ...Workplace
      }
    }
  `,
  [Workplace],
);

export default function StoreFrame() {
  return (
    <Query query={Details} variables={{ id: useParams().storeId ?? "" }}>
      {({ store }) => (store?.permissions.includes("ORDER_READ") ? <Office store={store} /> : <NotFound />)}
    </Query>
  );
}

function Office({ store }: { store: ResultOf<typeof Workplace> }) {
  const base = `/store/${store.id}`;
  const answers = store.permissions.includes("CHAT_ANSWER");
  useLiveOrders(store.id);
  useLiveBookings(store.id);
  useLiveChats(answers ? store.id : undefined);
  return (
    <Frame
      name={store.name}
      context={store}
      tools={<BackToShop />}
      tabs={[
        { to: base, label: t("今日", "Today"), icon: ListChecks },
        { to: `${base}/orders`, label: t("订单", "Orders"), icon: Package },
        { to: `${base}/calendar`, label: t("日历", "Calendar"), icon: CalendarDays },
        ...(answers ? [{ to: `${base}/chats`, label: t("客服", "Chats"), icon: MessageCircle }] : []),
        { to: `${base}/catalogue`, label: t("货架", "Catalogue"), icon: Tags },
        ...(store.permissions.includes("REVENUE_READ")
          ? [{ to: `${base}/revenue`, label: t("营收", "Revenue"), icon: ChartColumn }]
          : []),
      ]}
    />
  );
}
