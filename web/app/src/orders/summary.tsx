import { Badge } from "@mantine/core";
import { graphql, type Enum, type ResultOf } from "../api/graphql";
import { useLive } from "../api/live";
import { useArea } from "../lib/area";
import { dateTime, dotted, money } from "../lib/format";
import { t } from "../lib/i18n";
import { orderStatusNames } from "../lib/labels";
import { ChoiceFilter } from "../ui/filters";
import { LinkCard } from "../ui/layout";
import { Picture } from "../ui/pictures";

export const OrderSummary = graphql(`
  fragment OrderSummary on Order {
    id
    status
    total
    createdAt
    buyer {
      nickname
    }
    store {
      name
      timeZone
    }
    lines {
      kind
      name
      product {
        cover {
          thumbnailUrl
        }
      }
      pet {
        cover {
          thumbnailUrl
        }
      }
    }
  }
`);
const Changed = graphql(`
  subscription OrderChanged($storeId: ID) {
    orderUpdated(storeId: $storeId) {
      id
    }
  }
`);

/** Follows your own orders, or a store's. */
export const useLiveOrders = (storeId?: string) => useLive(Changed, { storeId });

const colours: Record<Enum<"OrderStatus">, string> = {
  UNPAID: "clay",
  PAID: "blue",
  SHIPPED: "violet",
  COMPLETED: "teal",
  CANCELLED: "gray",
  EXPIRED: "gray",
  REFUNDED: "gray",
};

export const OrderBadge = ({ status }: { status: Enum<"OrderStatus"> }) => (
  <Badge color={colours[status]}>{orderStatusNames[status]}</Badge>
);

export const StatusFilter = () => (
  <ChoiceFilter name="status" choices={[["", t("全部", "All")], ...Object.entries(orderStatusNames)]} />
);

export function OrderCard({ order }: { order: ResultOf<typeof OrderSummary> }) {
  const area = useArea();
  const [first] = order.lines;
  return (
    <LinkCard
      to={`${area}/orders/${order.id}`}
      left={<Picture src={(first?.product ?? first?.pet)?.cover?.thumbnailUrl} size={52} />}
      title={order.lines
        .filter(({ kind }) => kind !== "DELIVERY")
        .map(({ name }) => name)
        .join(t("、", ", "))}
      detail={dotted(
        area && order.buyer.nickname,
        !area.startsWith("/store") && order.store.name,
        dateTime(order.createdAt, order.store.timeZone),
      )}
      right={
        <>
          <OrderBadge status={order.status} />
          {money(order.total)}
        </>
      }
    />
  );
}
