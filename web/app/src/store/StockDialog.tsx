import { graphql, Refusals } from "../api/graphql";
import { mutate } from "../api/mutate";
import { t } from "../lib/i18n";
import { options } from "../lib/labels";
import { Dialog } from "../ui/Dialog";
import { Field, ReasonField, SelectField } from "../ui/fields";

const Receive = graphql(
  `
    mutation StockReceive($input: StockChangeInput!) {
      stockReceive(input: $input) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);
const WriteOff = graphql(
  `
    mutation StockWriteOff($input: StockChangeInput!) {
      stockWriteOff(input: $input) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);

export const StockDialog = ({ variantId }: { variantId: string }) => (
  <Dialog
    label={t("调库存", "Stock")}
    size="xs"
    action={({ text }, idempotencyKey) => {
      const input = { variantId, quantity: Number(text("quantity")), reason: text("reason"), idempotencyKey };
      return text("direction") === "in" ? mutate(Receive, { input }) : mutate(WriteOff, { input });
    }}
  >
    <SelectField
      name="direction"
      label={t("类型", "Movement")}
      data={options({ in: t("入库", "Receive"), out: t("报损", "Write off") })}
    />
    <Field name="quantity" label={t("数量", "Units")} type="number" required />
    <ReasonField />
  </Dialog>
);
