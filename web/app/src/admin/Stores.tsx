import { Pagination } from "@mantine/core";
import { useState } from "react";
import { graphql } from "../api/graphql";
import { money } from "../lib/format";
import { t } from "../lib/i18n";
import { MoneyChart } from "../reports/MoneyChart";
import { periodName, RangeFilter, useRange } from "../reports/range";
import { ButtonLink, Fact, Page, Section } from "../ui/layout";
import { Price } from "../ui/Price";
import { Empty, Query } from "../ui/states";

const Report = graphql(`
  query ByStore($period: Period!, $from: Date!, $to: Date!, $first: Int, $page: Int) {
    revenueByStore(period: $period, from: $from, to: $to, first: $first, page: $page) {
      totalCount
      nodes {
        store {
          id
          name
        }
        total {
          orders
          gross
          refunds
          net
        }
        periods {
          start
          net
        }
      }
    }
  }
`);

/** As many as a chart can tell apart. */
const perPage = 6;

export default function Stores() {
  const range = useRange();
  const [page, setPage] = useState(1);
  return (
    <Page title={t("门店对比", "Stores side by side")}>
      <RangeFilter />
      <Query query={Report} variables={{ ...range, page, first: perPage }}>
        {({ revenueByStore: { nodes, totalCount } }) =>
          !nodes[0] ? (
            <Empty>{t("还没有门店。", "There are no stores yet.")}</Empty>
          ) : (
            <>
              <Section title={t("净收入", "Net revenue")}>
                <MoneyChart
                  periods={nodes[0].periods.map(({ start }) => periodName(start, range.period))}
                  series={nodes.map(({ store, periods }) => ({
                    label: store.name,
                    amounts: periods.map(({ net }) => net),
                  }))}
                />
              </Section>
              <div className="cards">
                {nodes.map(({ store, total }) => (
                  <Section
                    key={store.id}
                    title={store.name}
                    actions={
                      <ButtonLink size="xs" to={`/store/${store.id}`}>
                        {t("工作台", "Back office")}
                      </ButtonLink>
                    }
                  >
                    <Fact label={t("订单数", "Orders")}>{total.orders}</Fact>
                    <Fact label={t("销售额", "Gross")}>{money(total.gross)}</Fact>
                    <Fact label={t("退款", "Refunds")}>{money(total.refunds)}</Fact>
                    <Fact label={t("净收入", "Net")}>
                      <Price amount={total.net} />
                    </Fact>
                  </Section>
                ))}
              </div>
              <Pagination
                total={Math.ceil(totalCount / perPage)}
                value={page}
                onChange={setPage}
                withControls={false}
                hideWithOnePage
              />
            </>
          )
        }
      </Query>
    </Page>
  );
}
