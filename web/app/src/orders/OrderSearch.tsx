import { useParams } from "react-router";
import { graphql, More, Refusals, type Enum } from "../api/graphql";
import { mutate } from "../api/mutate";
import { t } from "../lib/i18n";
import { ExportButton } from "../ui/ExportButton";
import { DateFilter, SearchFilter, useFilter } from "../ui/filters";
import { Page } from "../ui/layout";
import { Paged } from "../ui/Paged";
import { OrderCard, OrderSummary, StatusFilter } from "./summary";

const List = graphql(
  `
    query Orders($filter: OrderFilter, $after: String) {
      orders(filter: $filter, after: $after) {
        nodes {
          ...OrderSummary
        }
        pageInfo {
          ...More
        }
      }
    }
  `,
  [OrderSummary, More],
);
const Export = graphql(
  `
    mutation OrderExport($filter: OrderFilter) {
      orderExport(filter: $filter) {
        export {
          url
        }
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);

/** One store's orders or, for an admin, every store's. */
export default function OrderSearch() {
  const filter = {
    storeId: useParams().storeId,
    status: useFilter<Enum<"OrderStatus">>("status")[0],
    itemName: useFilter("item")[0],
    nickname: useFilter("buyer")[0],
    from: useFilter("from")[0],
    to: useFilter("to")[0],
  };
  return (
    <Page title={t("订单", "Orders")} actions={<ExportButton action={() => mutate(Export, { filter })} />}>
      <div className="stats">
        <SearchFilter name="item" label={t("商品名称", "Item")} />
        <SearchFilter name="buyer" label={t("买家昵称", "Buyer")} />
        <DateFilter name="from" label={t("从", "From")} />
        <DateFilter name="to" label={t("到", "To")} />
      </div>
      <StatusFilter />
      <Paged
        query={List}
        variables={{ filter }}
        select={(data) => data.orders}
        layout="cards"
        empty={t("没有符合条件的订单。", "No orders match.")}
      >
        {(order) => <OrderCard order={order} />}
      </Paged>
    </Page>
  );
}
