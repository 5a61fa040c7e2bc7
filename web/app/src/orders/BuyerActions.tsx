import { Text } from "@mantine/core";
import { useNavigate } from "react-router";
import { graphql, Refusals } from "../api/graphql";
import { mutate } from "../api/mutate";
import { StartChat } from "../chat/StartChat";
import { PayWith, Placed, usePayment } from "../checkout/paying";
import { t } from "../lib/i18n";
import { Dialog } from "../ui/Dialog";
import { MoneyField, ReasonField } from "../ui/fields";
import { PicturesField } from "../ui/PicturesField";
import type { OrderProps } from "./details";

const Pay = graphql(
  `
    mutation Pay($id: ID!, $method: PaymentMethod!, $scene: PaymentScene, $key: String) {
      orderPay(id: $id, method: $method, scene: $scene, idempotencyKey: $key) {
        ...Placed
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Placed, Refusals],
);
const Receive = graphql(
  `
    mutation Receive($id: ID!) {
      orderReceive(id: $id) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);
const Ask = graphql(
  `
    mutation AskRefund($id: ID!, $input: RefundRequestInput!) {
      orderRefundRequest(id: $id, input: $input) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);
const Dispute = graphql(
  `
    mutation OpenDispute($id: ID!, $reason: String!) {
      orderDisputeOpen(orderId: $id, reason: $reason) {
        dispute {
          conversation {
            id
          }
        }
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);

export function BuyerActions({ order }: OrderProps) {
  const { id } = order;
  const { scene, proceed } = usePayment();
  const navigate = useNavigate();
  return (
    <>
      {order.canPay && (
        <Dialog
          label={t("付款", "Pay")}
          variant="filled"
          action={({ choice }, key) => mutate(Pay, { id, method: choice("method"), scene, key }).then(proceed)}
        >
          <PayWith name="method" />
        </Dialog>
      )}
      {order.canReceive && (
        <Dialog label={t("确认收货", "I have received it")} variant="filled" action={() => mutate(Receive, { id })}>
          <Text>{t("确认后订单即完成。", "This completes the order.")}</Text>
        </Dialog>
      )}
      {order.canRequestRefund && (
        <Dialog
          label={t("申请退款", "Ask for a refund")}
          action={({ text, list }, idempotencyKey) =>
            mutate(Ask, {
              id,
              input: { amount: text("amount"), reason: text("reason"), pictureIds: list("pictureIds"), idempotencyKey },
            })
          }
        >
          <MoneyField name="amount" label={t("金额", "Amount")} defaultValue={order.refundable} required />
          <ReasonField />
          <PicturesField />
        </Dialog>
      )}
      <StartChat storeId={order.store.id} />
      <Dialog
        label={t("请平台介入", "Open a dispute")}
        action={async ({ text }) => {
          const { dispute } = await mutate(Dispute, { id, reason: text("reason") });
          if (dispute?.conversation) await navigate(`/chats/${dispute.conversation.id}`);
        }}
      >
        <Text size="sm">
          {t(
            "裁决前，管理员可以查看你与门店的全部聊天。",
            "Until the ruling, admins can read your whole chat with the store.",
          )}
        </Text>
        <ReasonField />
      </Dialog>
    </>
  );
}
