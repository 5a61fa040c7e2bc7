import { Alert, Radio, Stack } from "@mantine/core";
import { useState } from "react";
import { AddressDialog } from "../account/Addresses";
import { graphql, Refusals, type Enum, type VariablesOf } from "../api/graphql";
import { mutate } from "../api/mutate";
import { useRouteId } from "../lib/area";
import { dotted, money } from "../lib/format";
import { t } from "../lib/i18n";
import { Lines } from "../orders/Lines";
import { Field } from "../ui/fields";
import { Form } from "../ui/Form";
import { Page, Section } from "../ui/layout";
import { Empty, Query } from "../ui/states";
import { Contents, warnings } from "./contents";
import { PayWith, Placed, usePayment } from "./paying";

const Quote = graphql(`
  query Quote($input: OrderPlaceInput!) {
    orderQuote(input: $input) {
      quote {
        total
        lines {
          name
          variantName
          quantity
          total
        }
      }
      userErrors {
        message
      }
    }
  }
`);
const Place = graphql(
  `
    mutation Place($input: OrderPlaceInput!) {
      orderPlace(input: $input) {
        ...Placed
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Placed, Refusals],
);

export default function Checkout() {
  const storeId = useRouteId();
  const [addressId, setAddressId] = useState("");
  return (
    <Page title={t("结算", "Checkout")} narrow>
      <Query query={Contents}>
        {({ viewer }) => {
          const group = viewer?.cart.groups.find(({ store }) => store.id === storeId);
          if (!viewer || !group) return <Empty>{t("没有要结算的商品。", "There is nothing to check out.")}</Empty>;
          const { store, items } = group;
          const lines = items
            .filter(({ availability }) => availability === "AVAILABLE")
            .map(({ variantId, petId, quantity }) => ({ variantId, petId, quantity }));
          const leftOut = items
            .filter(({ availability }) => availability !== "AVAILABLE")
            .map(({ variantId, petId, name, availability }) => (
              <div key={variantId ?? petId}>{dotted(name, warnings[availability])}</div>
            ));
          const notice = leftOut.length > 0 && (
            <Alert color="red" title={t("以下商品无法下单", "These cannot be ordered")}>
              {leftOut}
            </Alert>
          );
          if (lines.length === 0) return notice;
          return (
            <>
              {notice}
              <Section title={t("收货方式", "Pickup or delivery")} actions={store.delivers && <AddressDialog />}>
                <Radio.Group value={addressId} onChange={setAddressId} aria-label={t("收货方式", "Pickup or delivery")}>
                  <Stack gap="sm">
                    <Radio
                      value=""
                      label={t(`到${store.name}自取`, `Pick up at ${store.name}`)}
                      description={store.address}
                    />
                    {store.delivers &&
                      viewer.addresses.map(({ id, name, region, detail }) => (
                        <Radio
                          key={id}
                          value={id}
                          label={t(`寄给${name}`, `Deliver to ${name}`)}
                          description={dotted(region, detail)}
                        />
                      ))}
                  </Stack>
                </Radio.Group>
              </Section>
              <Summary input={{ lines, addressId: addressId || null }} />
            </>
          );
        }}
      </Query>
    </Page>
  );
}

function Summary({ input }: VariablesOf<typeof Quote>) {
  const { scene, proceed } = usePayment();
  return (
    <Query query={Quote} variables={{ input }}>
      {({ orderQuote: { quote, userErrors } }) => (
        <Section title={t("订单", "Your order")}>
          {quote ? (
            <Lines {...quote} />
          ) : (
            <Alert color="red">{userErrors.map(({ message }) => message).join(" ")}</Alert>
          )}
          {/* Hidden rather than removed, so that it keeps the note and the way to pay. */}
          <div hidden={!quote}>
            <Form
              submit={quote ? t(`支付 ${money(quote.total)}`, `Pay ${money(quote.total)}`) : ""}
              action={({ optional, choice }, idempotencyKey) =>
                mutate(
                  Place,
                  {
                    input: {
                      ...input,
                      note: optional("note"),
                      payWith: choice<Enum<"PaymentMethod">>("payWith"),
                      expectedTotal: quote?.total,
                      fromCart: true,
                      scene,
                      idempotencyKey,
                    },
                  },
                  ({ order }) => order !== null,
                ).then(proceed)
              }
            >
              <Field name="note" label={t("备注", "Note for the store")} />
              <PayWith />
            </Form>
          </div>
        </Section>
      )}
    </Query>
  );
}
