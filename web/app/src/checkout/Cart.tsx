import { Button, Group, Text } from "@mantine/core";
import { Minus, Plus, Trash2 } from "lucide-react";
import { Link } from "react-router";
import { graphql, Refusals } from "../api/graphql";
import { mutate } from "../api/mutate";
import { dotted, money } from "../lib/format";
import { t } from "../lib/i18n";
import { Action } from "../ui/Action";
import { Page, Row, Section } from "../ui/layout";
import { Picture } from "../ui/pictures";
import { Price } from "../ui/Price";
import { Empty, Query } from "../ui/states";
import { Contents, warnings } from "./contents";

const CartSet = graphql(
  `
    mutation CartSet($input: OrderLineInput!) {
      cartSet(input: $input) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);

export default function Cart() {
  return (
    <Page title={t("购物车", "Cart")} narrow>
      <Query query={Contents}>
        {({ viewer }) =>
          !viewer?.cart.groups.length ? (
            <Empty>{t("购物车还是空的。", "Your cart is empty.")}</Empty>
          ) : (
            viewer.cart.groups.map(({ store, items, subtotal }) => (
              <Section key={store.id} title={store.name}>
                {items.map((item) => (
                  <Row
                    key={item.variantId ?? item.petId}
                    left={<Picture src={(item.product ?? item.pet)?.cover?.thumbnailUrl} size={64} />}
                    title={item.name}
                    detail={
                      <>
                        {dotted(item.variant?.name, item.unitPrice && money(item.unitPrice))}
                        <Text inherit c="red.8">
                          {warnings[item.availability]}
                        </Text>
                      </>
                    }
                    right={<Quantity {...item} />}
                  />
                ))}
                <Group justify="end">
                  <Price amount={subtotal} />
                  {items.some(({ availability }) => availability === "AVAILABLE") && (
                    <Button component={Link} to={`/cart/${store.id}`}>
                      {t("去结算", "Check out")}
                    </Button>
                  )}
                </Group>
              </Section>
            ))
          )
        }
      </Query>
    </Page>
  );
}

function Quantity({
  variantId,
  petId,
  quantity,
}: {
  variantId: string | null;
  petId: string | null;
  quantity: number;
}) {
  const set = (quantity: number) => () => mutate(CartSet, { input: { variantId, petId, quantity } });
  const small = { size: "xs", px: 4, variant: "subtle", color: "gray" };
  return (
    <Group gap={4}>
      {variantId && (
        <>
          <Action {...small} aria-label={t("减少", "One fewer")} action={set(quantity - 1)}>
            <Minus />
          </Action>
          {quantity}
          <Action {...small} aria-label={t("增加", "One more")} action={set(quantity + 1)}>
            <Plus />
          </Action>
        </>
      )}
      <Action {...small} aria-label={t("移除", "Remove")} action={set(0)}>
        <Trash2 />
      </Action>
    </Group>
  );
}
