import { graphql, Refusals } from "../api/graphql";
import { mutate } from "../api/mutate";
import { DisputeCard, DisputeSummary } from "../chat/DisputeCard";
import { Thread, ThreadStart } from "../chat/Thread";
import { useRouteId } from "../lib/area";
import { money } from "../lib/format";
import { t } from "../lib/i18n";
import { Dialog } from "../ui/Dialog";
import { LongField, MoneyField } from "../ui/fields";
import { Page } from "../ui/layout";
import { NotFound, Query } from "../ui/states";

const Details = graphql(
  `
    query Dispute($id: ID!) {
      dispute(id: $id) {
        ...DisputeSummary
        canRule
        conversation {
          ...ThreadStart
        }
      }
    }
  `,
  [DisputeSummary, ThreadStart],
);
const Rule = graphql(
  `
    mutation Rule($id: ID!, $ruling: String!, $refund: Money) {
      disputeRule(id: $id, ruling: $ruling, refund: $refund) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);

export default function Dispute() {
  const id = useRouteId();
  return (
    <Query query={Details} variables={{ id }}>
      {({ dispute }) =>
        !dispute ? (
          <NotFound />
        ) : (
          <Page title={t("纠纷", "Dispute")}>
            <div className="cards">
              <DisputeCard dispute={dispute}>
                {dispute.canRule && (
                  <Dialog
                    label={t("作出裁决", "Give a ruling")}
                    variant="filled"
                    action={({ text, optional }) =>
                      mutate(Rule, { id, ruling: text("ruling"), refund: optional("refund") })
                    }
                  >
                    <LongField name="ruling" label={t("裁决", "Ruling")} required />
                    {dispute.order && !dispute.order.atCounter && (
                      <MoneyField
                        name="refund"
                        label={t("退款（选填）", "Refund (optional)")}
                        description={t(
                          `最多 ${money(dispute.order.refundable)}`,
                          `Up to ${money(dispute.order.refundable)}`,
                        )}
                      />
                    )}
                  </Dialog>
                )}
              </DisputeCard>
              {dispute.conversation && <Thread key={id} chat={dispute.conversation} />}
            </div>
          </Page>
        )
      }
    </Query>
  );
}
