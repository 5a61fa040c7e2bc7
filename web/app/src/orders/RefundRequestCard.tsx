import { Badge, Group, Text } from "@mantine/core";
import { graphql, Refusals, type ResultOf } from "../api/graphql";
import { mutate } from "../api/mutate";
import { dateTime, money } from "../lib/format";
import { t } from "../lib/i18n";
import { Action } from "../ui/Action";
import { Dialog } from "../ui/Dialog";
import { ReasonField } from "../ui/fields";
import { Fact, Section } from "../ui/layout";
import { Gallery, Photo } from "../ui/pictures";

export const RefundRequest = graphql(
  `
    fragment RefundRequest on RefundRequest {
      id
      status
      amount
      reason
      answer
      dueAt
      canWithdraw
      canGrant
      canDecline
      pictures {
        ...Photo
      }
    }
  `,
  [Photo],
);
const Withdraw = graphql(
  `
    mutation Withdraw($id: ID!) {
      refundRequestWithdraw(id: $id) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);
const Grant = graphql(
  `
    mutation Grant($id: ID!) {
      refundRequestGrant(id: $id) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);
const Decline = graphql(
  `
    mutation Decline($id: ID!, $reason: String!) {
      refundRequestDecline(id: $id, reason: $reason) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);

const statuses = {
  OPEN: t("待处理", "Waiting"),
  GRANTED: t("已同意", "Granted"),
  DECLINED: t("已拒绝", "Declined"),
  WITHDRAWN: t("已撤回", "Withdrawn"),
};

type Props = { request: ResultOf<typeof RefundRequest>; timeZone: string };

export function RefundRequestCard({ request, timeZone }: Props) {
  const { id } = request;
  const amount = money(request.amount);
  return (
    <Section
      title={t(`退款申请 ${amount}`, `Request for ${amount}`)}
      actions={<Badge>{statuses[request.status]}</Badge>}
    >
      <Text className="prose">{request.reason}</Text>
      <Gallery pictures={request.pictures} />
      {request.answer && <Fact label={t("门店回复", "Answer")}>{request.answer}</Fact>}
      {request.status === "OPEN" && (
        <>
          <Fact label={t("答复期限", "Answer due")}>{dateTime(request.dueAt, timeZone)}</Fact>
          <Group gap="xs">
            {request.canWithdraw && <Action action={() => mutate(Withdraw, { id })}>{t("撤回", "Withdraw")}</Action>}
            {request.canGrant && (
              <Dialog label={t("同意", "Grant")} variant="filled" action={() => mutate(Grant, { id })}>
                <Text>{t(`将退款 ${amount}。`, `This refunds ${amount}.`)}</Text>
              </Dialog>
            )}
            {request.canDecline && (
              <Dialog
                label={t("拒绝", "Decline")}
                action={({ text }) => mutate(Decline, { id, reason: text("reason") })}
              >
                <ReasonField />
              </Dialog>
            )}
          </Group>
        </>
      )}
    </Section>
  );
}
