import { Badge } from "@mantine/core";
import { graphql, More, Refusals } from "../api/graphql";
import { mutate } from "../api/mutate";
import { DisputeCard, DisputeSummary } from "../chat/DisputeCard";
import { dateTime, dotted } from "../lib/format";
import { t } from "../lib/i18n";
import { Action } from "../ui/Action";
import { ButtonLink, Page, Row, Section } from "../ui/layout";
import { Paged } from "../ui/Paged";

const Disputes = graphql(
  `
    query MyDisputes($after: String) {
      viewer {
        disputes(after: $after) {
          nodes {
            ...DisputeSummary
            conversation {
              id
            }
          }
          pageInfo {
            ...More
          }
        }
      }
    }
  `,
  [DisputeSummary, More],
);
const Adoptions = graphql(
  `
    query MyAdoptions($after: String) {
      viewer {
        adoptions(after: $after) {
          nodes {
            id
            status
            petName
            canWithdraw
            answer
            createdAt
            order {
              id
            }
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
const Withdraw = graphql(
  `
    mutation AdoptionWithdraw($id: ID!) {
      adoptionWithdraw(id: $id) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);

const statuses = {
  OPEN: t("审核中", "Waiting"),
  APPROVED: t("已通过", "Approved"),
  DECLINED: t("未通过", "Declined"),
  WITHDRAWN: t("已撤回", "Withdrawn"),
};

export default function Cases() {
  return (
    <Page title={t("纠纷与领养", "Disputes and adoptions")} narrow>
      <Section title={t("纠纷", "Disputes")}>
        <Paged
          query={Disputes}
          variables={{}}
          select={(data) => data.viewer?.disputes}
          empty={t("没有纠纷。", "You have no disputes.")}
        >
          {(dispute) => (
            <DisputeCard dispute={dispute}>
              {dispute.conversation && (
                <ButtonLink to={`/chats/${dispute.conversation.id}`}>{t("聊天", "Chat")}</ButtonLink>
              )}
            </DisputeCard>
          )}
        </Paged>
      </Section>
      <Section title={t("领养申请", "Applications to adopt")}>
        <Paged
          query={Adoptions}
          variables={{}}
          select={(data) => data.viewer?.adoptions}
          empty={t("没有领养申请。", "You have not applied for a pet.")}
        >
          {({ id, petName, status, answer, createdAt, order, canWithdraw }) => (
            <Row
              title={petName}
              detail={dotted(dateTime(createdAt), answer)}
              right={
                <>
                  <Badge>{statuses[status]}</Badge>
                  {canWithdraw && (
                    <Action size="xs" action={() => mutate(Withdraw, { id })}>
                      {t("撤回", "Withdraw")}
                    </Action>
                  )}
                  {order && (
                    <ButtonLink size="xs" to={`/orders/${order.id}`}>
                      {t("订单", "Order")}
                    </ButtonLink>
                  )}
                </>
              }
            />
          )}
        </Paged>
      </Section>
    </Page>
  );
}
