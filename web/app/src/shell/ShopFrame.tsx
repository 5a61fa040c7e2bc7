import { ActionIcon, Button } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { Bell, House, MessageCircle, PawPrint, Scissors, ShoppingCart, UserRound } from "lucide-react";
import { Link, useMatch } from "react-router";
import { useQuery } from "urql";
import { graphql } from "../api/graphql";
import { useLog } from "../api/live";
import { refresh } from "../api/refresh";
import { userId } from "../api/session";
import { t } from "../lib/i18n";
import { Counted, Frame } from "./Frame";
import { useSignInPath } from "./SignedIn";

const Counts = graphql(`
  query Counts {
    viewer {
      unreadNotifications
      inboxCursor
      cart {
        units
      }
    }
  }
`);
const Notified = graphql(`
  subscription Notified($after: String) {
    notificationAdded(after: $after) {
      cursor
      title
    }
  }
`);

export function ShopFrame() {
  const viewer = useQuery({ query: Counts, pause: !userId })[0].data?.viewer;
  const signIn = useSignInPath();
  const signingIn = useMatch("/sign-in");
  const icon = { component: Link, variant: "subtle", color: "gray", size: "lg" } as const;
  return (
    <Frame
      name={t("宠物之家", "Pet Home")}
      tabs={[
        { to: "/", label: t("商城", "Shop"), icon: House },
        { to: "/services", label: t("预约", "Services"), icon: Scissors },
        { to: "/posts", label: t("社区", "Community"), icon: PawPrint },
        { to: "/cart", label: t("购物车", "Cart"), icon: ShoppingCart, count: viewer?.cart.units },
        { to: "/me", label: t("我的", "Me"), icon: UserRound },
      ]}
      tools={
        userId ? (
          <>
            {viewer && <Toasts after={viewer.inboxCursor} />}
            <ActionIcon {...icon} to="/chats" aria-label={t("聊天", "Chats")}>
              <MessageCircle />
            </ActionIcon>
            <Counted offset={6} count={viewer?.unreadNotifications}>
              <ActionIcon {...icon} to="/inbox" aria-label={t("通知", "Inbox")}>
                <Bell />
              </ActionIcon>
            </Counted>
          </>
        ) : (
          !signingIn && (
            <Button component={Link} to={signIn} size="xs">
              {t("登录", "Sign in")}
            </Button>
          )
        )
      }
    />
  );
}

function Toasts({ after }: { after: string }) {
  useLog(Notified, { after }, ({ notificationAdded: { title, cursor } }) => {
    notifications.show({ message: title });
    refresh();
    setTimeout(refresh, 1000); // Another server can take that long to hear of it.
    return { after: cursor };
  });
  return null;
}
