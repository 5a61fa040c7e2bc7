import { Group, Text } from "@mantine/core";
import { graphql, More, Refusals } from "../api/graphql";
import { mutate } from "../api/mutate";
import { PayWith, Started, usePayment } from "../checkout/paying";
import { dateTime, dotted, money } from "../lib/format";
import { t } from "../lib/i18n";
import { Dialog } from "../ui/Dialog";
import { MoneyField } from "../ui/fields";
import { Page, Row, Section } from "../ui/layout";
import { Paged } from "../ui/Paged";
import { Query } from "../ui/states";

const Balance = graphql(`
  query Balance {
    viewer {
      balance
      returnable
    }
    paymentMethods
  }
`);
const Statement = graphql(
  `
    query Statement($after: String) {
      viewer {
        statement(after: $after) {
          nodes {
            id
            kind
            amount
            balance
            note
            createdAt
          }
          pageInfo {
            ...More
          }
        }
      }
    }
  `,
  [More],
);
const TopUp = graphql(
  `
    mutation TopUp($amount: Money!, $method: PaymentMethod!, $scene: PaymentScene, $key: String) {
      walletTopUp(amount: $amount, method: $method, scene: $scene, idempotencyKey: $key) {
        payment {
          ...Started
        }
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Started, Refusals],
);
const Return = graphql(
  `
    mutation Return($amount: Money!, $key: String!) {
      walletReturn(amount: $amount, idempotencyKey: $key) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);

const kinds = {
  SALE: t("消费", "Purchase"),
  REFUND: t("退款", "Refund"),
  ADJUSTMENT: t("平台调整", "Adjustment"),
  TOP_UP: t("充值", "Top-up"),
  TOP_UP_RETURN: t("充值退回", "Top-up returned"),
  CREDIT: t("退款转入", "Refund credited"),
};

export default function Wallet() {
  const { scene, proceed } = usePayment();
  return (
    <Page title={t("钱包", "Wallet")} narrow>
      <Query query={Balance}>
        {({ viewer, paymentMethods }) =>
          viewer && (
            <div className="hero">
              <Text c="clay.9">{t("余额", "Balance")}</Text>
              <Text c="clay.9" fz={36} fw={700} mb="xs">
                {money(viewer.balance)}
              </Text>
              <Group gap="xs">
                {paymentMethods.some((method) => method !== "WALLET") && (
                  <Dialog
                    label={t("充值", "Top up")}
                    variant="filled"
                    action={({ text, choice }, key) =>
                      mutate(TopUp, { amount: text("amount"), method: choice("method"), scene, key }).then(proceed)
                    }
                  >
                    <MoneyField name="amount" label={t("金额", "Amount")} defaultValue="100.00" required />
                    <PayWith name="method" except="WALLET" />
                  </Dialog>
                )}
                {Number(viewer.returnable) > 0 && (
                  <Dialog
                    label={t("退回充值", "Return a top-up")}
                    action={({ text }, key) => mutate(Return, { amount: text("amount"), key })}
                  >
                    <MoneyField name="amount" label={t("金额", "Amount")} defaultValue={viewer.returnable} required />
                  </Dialog>
                )}
              </Group>
            </div>
          )
        }
      </Query>
      <Section title={t("明细", "Statement")}>
        <Paged
          query={Statement}
          variables={{}}
          select={(data) => data.viewer?.statement}
          empty={t("还没有收支记录。", "Nothing has come or gone yet.")}
        >
          {({ kind, note, createdAt, amount, balance }) => (
            <Row
              title={kinds[kind]}
              detail={dotted(dateTime(createdAt), note)}
              right={
                <>
                  <Text fw={600} c={amount.startsWith("-") ? undefined : "teal.9"}>
                    {money(amount)}
                  </Text>
                  <Text size="xs" c="dimmed">
                    {money(balance)}
                  </Text>
                </>
              }
            />
          )}
        </Paged>
      </Section>
    </Page>
  );
}
