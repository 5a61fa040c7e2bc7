import { graphql, More, type Enum } from "../api/graphql";
import { t } from "../lib/i18n";
import { useFilter } from "../ui/filters";
import { Page } from "../ui/layout";
import { Paged } from "../ui/Paged";
import { OrderCard, OrderSummary, StatusFilter, useLiveOrders } from "./summary";

const List = graphql(
  `
    query MyOrders($status: OrderStatus, $after: String) {
      viewer {
        orders(filter: { status: $status }, after: $after) {
          nodes {
            ...OrderSummary
          }
          pageInfo {
            ...More
          }
        }
      }
    }
  `,
  [OrderSummary, More],
);

export default function MyOrders() {
  const [status] = useFilter<Enum<"OrderStatus">>("status");
  useLiveOrders();
  return (
    <Page title={t("订单", "Orders")} narrow>
      <StatusFilter />
      <Paged
        query={List}
        variables={{ status }}
        select={(data) => data.viewer?.orders}
        empty={t("这里还没有订单。", "No orders here yet.")}
      >
        {(order) => <OrderCard order={order} />}
      </Paged>
    </Page>
  );
}
