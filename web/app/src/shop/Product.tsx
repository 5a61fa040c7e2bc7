import { Chip, Group, Text } from "@mantine/core";
import { useState } from "react";
import { graphql } from "../api/graphql";
import { StartChat } from "../chat/StartChat";
import { useRouteId } from "../lib/area";
import { t } from "../lib/i18n";
import { Fact } from "../ui/layout";
import { Photo } from "../ui/pictures";
import { Price } from "../ui/Price";
import { NotFound, Query } from "../ui/states";
import { AddToCart, FavouriteButton } from "./actions";
import { Showcase } from "./Showcase";

const Details = graphql(
  `
    query Product($id: ID!) {
      product(id: $id) {
        id
        name
        description
        isFavourite
        pictures {
          ...Photo
        }
        store {
          id
          name
          address
        }
        variants {
          id
          name
          price
          stock
        }
      }
    }
  `,
  [Photo],
);

export default function Product() {
  const [chosen, choose] = useState<string>();
  return (
    <Query query={Details} variables={{ id: useRouteId() }}>
      {({ product }) => {
        const variants = product?.variants ?? [];
        const variant =
          variants.find(({ id }) => id === chosen) ?? variants.find(({ stock }) => stock > 0) ?? variants[0];
        if (!product || !variant) return <NotFound />;
        return (
          <Showcase {...product}>
            <Price amount={variant.price} large />
            {product.description && <Text className="prose">{product.description}</Text>}
            {variants.length > 1 && (
              <Group gap="xs" role="radiogroup" aria-label={t("规格", "Variant")}>
                {variants.map(({ id, name }) => (
                  <Chip key={id} type="radio" name="variant" checked={id === variant.id} onChange={() => choose(id)}>
                    {name}
                  </Chip>
                ))}
              </Group>
            )}
            <Fact label={t("库存", "In stock")}>{variant.stock || t("售罄", "Sold out")}</Fact>
            <Fact label={t("门店", "Store")}>{product.store.name}</Fact>
            {product.store.address && <Fact label={t("地址", "Address")}>{product.store.address}</Fact>}
            <AddToCart input={{ variantId: variant.id }} disabled={variant.stock === 0} />
            <Group grow gap="xs">
              <FavouriteButton {...product} />
              <StartChat storeId={product.store.id} />
            </Group>
          </Showcase>
        );
      }}
    </Query>
  );
}
