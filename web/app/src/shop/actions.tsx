import { Heart } from "lucide-react";
import { graphql, Refusals, type VariablesOf } from "../api/graphql";
import { mutate } from "../api/mutate";
import { t } from "../lib/i18n";
import { useSignedIn } from "../shell/SignedIn";
import { Action, announce } from "../ui/Action";

const Mark = graphql(
  `
    mutation Mark($id: ID!) {
      favouriteAdd(itemId: $id) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);
const Unmark = graphql(
  `
    mutation Unmark($id: ID!) {
      favouriteRemove(itemId: $id) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);
const CartAdd = graphql(
  `
    mutation CartAdd($input: OrderLineInput!) {
      cartAdd(input: $input) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);

export function FavouriteButton({ id, isFavourite }: { id: string; isFavourite: boolean }) {
  const signedIn = useSignedIn();
  return (
    <Action
      aria-pressed={isFavourite}
      leftSection={<Heart color="crimson" fill={isFavourite ? "crimson" : "none"} />}
      action={signedIn(async () => (isFavourite ? mutate(Unmark, { id }) : mutate(Mark, { id })))}
    >
      {t("收藏", "Favourite")}
    </Action>
  );
}

export function AddToCart({ input, disabled }: VariablesOf<typeof CartAdd> & { disabled: boolean }) {
  const signedIn = useSignedIn();
  const add = () => mutate(CartAdd, { input }).then(() => announce(t("已加入购物车", "Added to your cart")));
  return (
    <Action variant="filled" size="md" disabled={disabled} action={signedIn(add)}>
      {t("加入购物车", "Add to cart")}
    </Action>
  );
}
