import { Group, Radio } from "@mantine/core";
import { useNavigate } from "react-router";
import { graphql, type Enum, type ResultOf } from "../api/graphql";
import type { Problem } from "../api/mutate";
import { money } from "../lib/format";
import { t } from "../lib/i18n";
import { methodNames } from "../lib/labels";
import { complain } from "../ui/Action";
import { useFieldError } from "../ui/Form";
import { Query } from "../ui/states";

const Methods = graphql(`
  query Methods {
    paymentMethods
    viewer {
      balance
    }
  }
`);
export const Started = graphql(`
  fragment Started on Payment {
    id
    status
    cashierUrl
    showAsQr
  }
`);
export const Placed = graphql(
  `
    fragment Placed on OrderPayload {
      order {
        id
      }
      payment {
        ...Started
      }
    }
  `,
  [Started],
);

/** The field that chooses how to pay. */
export function PayWith({ name = "payWith", except }: { name?: string; except?: Enum<"PaymentMethod"> }) {
  const error = useFieldError(name);
  return (
    <Query query={Methods}>
      {({ paymentMethods, viewer }) => {
        const methods = paymentMethods.filter((method) => method !== except);
        return (
          <Radio.Group
            name={name}
            data-field={name}
            label={t("支付方式", "Pay with")}
            defaultValue={methods[0]}
            error={error}
          >
            <Group my="xs">
              {methods.map((method) => (
                <Radio
                  key={method}
                  value={method}
                  label={methodNames[method] + (method === "WALLET" && viewer ? ` (${money(viewer.balance)})` : "")}
                />
              ))}
            </Group>
          </Radio.Group>
        );
      }}
    </Query>
  );
}

type Outcome = { order?: { id: string } | null; payment: ResultOf<typeof Started> | null; userErrors: Problem[] };

/** Gives the scene that suits this device, and the step after a mutation that starts a payment. */
export function usePayment() {
  const navigate = useNavigate();
  // A phone cannot scan its own screen.
  const scene: Enum<"PaymentScene"> = matchMedia("(pointer: coarse)").matches ? "PHONE_PAGE" : "QR";

  async function proceed({ order, payment, userErrors }: Outcome) {
    complain(userErrors); // When a gateway is down the order stands, and can be paid from its page.
    if (payment?.cashierUrl) {
      await navigate(`/payments/${payment.id}`);
      if (!payment.showAsQr) location.assign(payment.cashierUrl);
    } else if (order) await navigate(`/orders/${order.id}`);
  }
  return { scene, proceed };
}
