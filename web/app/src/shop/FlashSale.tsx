import { Button, Group, Progress, Text } from "@mantine/core";
import { Link } from "react-router";
import { useSubscription } from "urql";
import { graphql, Refusals } from "../api/graphql";
import { mutate } from "../api/mutate";
import { userId } from "../api/session";
import { PayWith, Placed, usePayment } from "../checkout/paying";
import { useRouteId } from "../lib/area";
import { money } from "../lib/format";
import { t } from "../lib/i18n";
import { useSignInPath } from "../shell/SignedIn";
import { Form } from "../ui/Form";
import { Fact } from "../ui/layout";
import { Price } from "../ui/Price";
import { NotFound, Query } from "../ui/states";
import { Sale, SaleClock } from "./SaleClock";
import { Showcase } from "./Showcase";

const Details = graphql(
  `
    query FlashSale($id: ID!) {
      flashSale(id: $id) {
        ...Sale
        quantity
        remaining
        hasBought
        variant {
          name
          price
        }
        store {
          name
        }
      }
    }
  `,
  [Sale],
);
const Remaining = graphql(`
  subscription Remaining($id: ID!) {
    flashSaleUpdated(id: $id) {
      remaining
    }
  }
`);
const Buy = graphql(
  `
    mutation FlashBuy($id: ID!, $payWith: PaymentMethod, $scene: PaymentScene) {
      flashSaleBuy(id: $id, payWith: $payWith, scene: $scene) {
        ...Placed
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Placed, Refusals],
);

export default function FlashSale() {
  const id = useRouteId();
  // A crowd watches this page, so it takes the count from each event and asks nothing more.
  const [{ data: pushed }] = useSubscription({ query: Remaining, variables: { id } });
  return (
    <Query query={Details} variables={{ id }}>
      {({ flashSale: sale }) => {
        if (!sale?.product || !sale.variant) return <NotFound />;
        const { remaining } = pushed?.flashSaleUpdated ?? sale;
        const left = t(`仅剩 ${remaining} 件，每人限购一件`, `${remaining} of ${sale.quantity} left, one each`);
        return (
          <Showcase name={sale.product.name} pictures={sale.product.cover ? [sale.product.cover] : []}>
            <Group align="baseline" gap="xs">
              <Price amount={sale.price} large />
              <Text c="dimmed" td="line-through">
                {money(sale.variant.price)}
              </Text>
            </Group>
            <Text>
              <SaleClock sale={sale} />
            </Text>
            <Progress value={(100 * remaining) / sale.quantity} aria-label={left} />
            <Text size="sm" c="dimmed">
              {left}
            </Text>
            {sale.variant.name && <Fact label={t("规格", "Variant")}>{sale.variant.name}</Fact>}
            <Fact label={t("自取门店", "Pick up at")}>{sale.store.name}</Fact>
            {sale.hasBought ? (
              <Text fw={500}>{t("你已参加过这场秒杀。", "You have had your turn in this sale.")}</Text>
            ) : (
              sale.status === "RUNNING" && remaining > 0 && <BuyForm id={id} />
            )}
          </Showcase>
        );
      }}
    </Query>
  );
}

function BuyForm({ id }: { id: string }) {
  const { scene, proceed } = usePayment();
  const signIn = useSignInPath();
  const label = t("立即抢购", "Buy now");
  if (!userId)
    return (
      <Button component={Link} to={signIn}>
        {label}
      </Button>
    );
  return (
    <Form
      submit={label}
      action={({ choice }) =>
        mutate(Buy, { id, scene, payWith: choice("payWith") }, ({ order }) => order !== null).then(proceed)
      }
    >
      <PayWith />
    </Form>
  );
}
