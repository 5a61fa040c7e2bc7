import { graphql, Refusals } from "../api/graphql";
import { mutate } from "../api/mutate";
import { money } from "../lib/format";
import { t } from "../lib/i18n";
import { MoneyChart } from "../reports/MoneyChart";
import { periodName, RangeFilter, useRange } from "../reports/range";
import { ExportButton } from "../ui/ExportButton";
import { Fact, Page, Row, Section, Stat } from "../ui/layout";
import { Empty, Query } from "../ui/states";
import { useStore } from "./context";

const Report = graphql(`
  query Revenue($storeId: ID!, $period: Period!, $from: Date!, $to: Date!) {
    total: revenueTotal(storeId: $storeId, period: $period, from: $from, to: $to) {
      orders
      gross
      refunds
      net
    }
    revenue(storeId: $storeId, period: $period, from: $from, to: $to) {
      start
      goods {
        net
      }
      pets {
        net
      }
      services {
        net
      }
    }
    bestSellers(storeId: $storeId, from: $from, to: $to, first: 5, sort: GROSS) {
      itemId
      name
      units
      gross
    }
    storeStatement(storeId: $storeId) {
      sales
      refunds
      paidOut
      owed
      pending
      payable
    }
  }
`);
const Export = graphql(
  `
    mutation RevenueExport($storeId: ID!, $period: Period!, $from: Date!, $to: Date!) {
      revenueExport(storeId: $storeId, period: $period, from: $from, to: $to) {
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

const kinds = [
  ["goods", t("商品", "Goods")],
  ["pets", t("宠物", "Pets")],
  ["services", t("服务", "Services")],
] as const;
const statementLines = [
  ["sales", t("销售", "Sales")],
  ["refunds", t("退款", "Refunds")],
  ["paidOut", t("已结算", "Paid out")],
  ["owed", t("应付门店", "Owed to the store")],
  ["pending", t("其中未完结", "Of which pending")],
  ["payable", t("可结算", "Payable now")],
] as const;

export default function Revenue() {
  const { storeId, timeZone } = useStore();
  const variables = { storeId, ...useRange(timeZone) };
  return (
    <Page title={t("营收", "Revenue")} actions={<ExportButton action={() => mutate(Export, variables)} />}>
      <RangeFilter />
      <Query query={Report} variables={variables}>
        {({ total, revenue, bestSellers, storeStatement }) => (
          <>
            <div className="stats">
              <Stat label={t("净收入", "Net")} value={money(total.net)} />
              <Stat label={t("销售额", "Gross")} value={money(total.gross)} />
              <Stat label={t("退款", "Refunds")} value={money(total.refunds)} />
              <Stat label={t("订单数", "Orders")} value={total.orders} />
            </div>
            <Section title={t("净收入", "Net revenue")}>
              <MoneyChart
                stacked
                periods={revenue.map(({ start }) => periodName(start, variables.period))}
                series={kinds.map(([kind, label]) => ({ label, amounts: revenue.map((row) => row[kind].net) }))}
              />
            </Section>
            <div className="cards">
              <Section title={t("畅销榜", "Best sellers")}>
                {bestSellers.length === 0 && <Empty>{t("这段时间没有销售。", "Nothing was sold in this time.")}</Empty>}
                {bestSellers.map(({ itemId, name, units, gross }) => (
                  <Row key={itemId} title={name} detail={`× ${units}`} right={money(gross)} />
                ))}
              </Section>
              <Section title={t("累计对账", "Statement to date")}>
                {statementLines.map(([field, label]) => (
                  <Fact key={field} label={label}>
                    {money(storeStatement[field])}
                  </Fact>
                ))}
              </Section>
            </div>
          </>
        )}
      </Query>
    </Page>
  );
}
