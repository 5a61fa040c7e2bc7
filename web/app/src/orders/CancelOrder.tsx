import { Text } from "@mantine/core";
import { useInterval } from "@mantine/hooks";
import { useEffect } from "react";
import { graphql, Refusals } from "../api/graphql";
import { mutate } from "../api/mutate";
import { refresh } from "../api/refresh";
import { userId } from "../api/session";
import { money } from "../lib/format";
import { t } from "../lib/i18n";
import { Dialog } from "../ui/Dialog";
import { Field } from "../ui/fields";

const Cancel = graphql(
  `
    mutation Cancel($id: ID!, $reason: String) {
      orderCancel(id: $id, reason: $reason) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);
const CancelBooking = graphql(
  `
    mutation CancelBooking($id: ID!, $reason: String) {
      appointmentCancel(id: $id, reason: $reason) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);

type Props = {
  label: string;
  order: { id: string; refundIfCancelledNow: string; buyer: { id: string } };
  /** Staff may cancel an unpaid booking, though not its order. */
  bookingId?: string;
};

export function CancelOrder({ label, order, bookingId }: Props) {
  const cancel = (reason: string | null) =>
    bookingId ? mutate(CancelBooking, { id: bookingId, reason }) : mutate(Cancel, { id: order.id, reason });
  return (
    <Dialog label={label} action={({ optional }) => cancel(optional("reason"))}>
      {order.buyer.id === userId && <RefundNow amount={order.refundIfCancelledNow} />}
      <Field name="reason" label={t("原因（选填）", "Reason (optional)")} />
    </Dialog>
  );
}

function RefundNow({ amount }: { amount: string }) {
  // A fee rises with time, which sends no event.
  useEffect(refresh, []);
  useInterval(refresh, 10_000, { autoInvoke: true });
  const refund = money(amount);
  return (
    Number(amount) > 0 && <Text>{t(`现在取消可退 ${refund}。`, `You get ${refund} back if you cancel now.`)}</Text>
  );
}
