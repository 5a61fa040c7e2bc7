import { Text } from "@mantine/core";
import { graphql, Refusals } from "../api/graphql";
import { mutate } from "../api/mutate";
import { money } from "../lib/format";
import { t } from "../lib/i18n";
import { Action } from "../ui/Action";
import { Dialog } from "../ui/Dialog";
import { Field, LongField, MoneyField, ReasonField } from "../ui/fields";
import type { OrderProps } from "./details";

const Ship = graphql(
  `
    mutation Ship($id: ID!, $carrier: String!, $number: String!) {
      orderShip(id: $id, carrier: $carrier, trackingNumber: $number) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);
const HandOver = graphql(
  `
    mutation HandOver($id: ID!, $code: String!) {
      orderHandOver(id: $id, code: $code) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);
const CounterPay = graphql(
  `
    mutation CounterPay($id: ID!, $key: String) {
      orderCounterPay(id: $id, idempotencyKey: $key) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);
const Refund = graphql(
  `
    mutation Refund($id: ID!, $amount: Money!, $reason: String!, $key: String!) {
      orderRefund(id: $id, amount: $amount, reason: $reason, idempotencyKey: $key) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);
const Restock = graphql(
  `
    mutation Restock($id: ID!, $key: String) {
      orderRestock(id: $id, idempotencyKey: $key) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);
const Note = graphql(
  `
    mutation Note($id: ID!, $text: String!, $key: String) {
      orderNoteAdd(id: $id, text: $text, idempotencyKey: $key) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);

export function StoreActions({ order }: OrderProps) {
  const { id, shipment } = order;
  return (
    <>
      {order.canShip && (
        <Dialog
          label={shipment ? t("修改物流", "Correct shipment") : t("发货", "Ship")}
          variant="filled"
          action={({ text }) => mutate(Ship, { id, carrier: text("carrier"), number: text("trackingNumber") })}
        >
          <Field name="carrier" label={t("快递公司", "Carrier")} defaultValue={shipment?.carrier} required />
          <Field
            name="trackingNumber"
            label={t("运单号", "Tracking number")}
            defaultValue={shipment?.trackingNumber}
            required
          />
        </Dialog>
      )}
      {order.canHandOver && (
        <Dialog
          label={t("交付", "Hand over")}
          variant="filled"
          action={({ text }) => mutate(HandOver, { id, code: text("code") })}
        >
          {/* A manager can record a hand-over from before an upgrade or a restore without its code. */}
          <Field
            name="code"
            label={t("取货码", "Pickup code")}
            autoComplete="off"
            required={!order.store.permissions.includes("ORDER_MANAGE")}
          />
        </Dialog>
      )}
      {order.canCounterPay && (
        <Dialog label={t("柜台收款", "Take payment")} action={(_, key) => mutate(CounterPay, { id, key })}>
          <Text>
            {t(`已在柜台收到 ${money(order.total)}？`, `Have you taken ${money(order.total)} at the counter?`)}
          </Text>
        </Dialog>
      )}
      {order.canRefund && (
        <Dialog
          label={t("退款", "Refund")}
          action={({ text }, key) => mutate(Refund, { id, amount: text("amount"), reason: text("reason"), key })}
        >
          <MoneyField name="amount" label={t("金额", "Amount")} defaultValue={order.refundable} required />
          <ReasonField />
        </Dialog>
      )}
      {order.canRestock && <Action action={(key) => mutate(Restock, { id, key })}>{t("重新入库", "Restock")}</Action>}
      {order.store.permissions.includes("ORDER_FULFIL") && (
        <Dialog
          label={t("给买家留言", "Add a note")}
          action={({ text }, key) => mutate(Note, { id, text: text("text"), key })}
        >
          <LongField name="text" label={t("留言", "Note for the buyer")} required />
        </Dialog>
      )}
    </>
  );
}
