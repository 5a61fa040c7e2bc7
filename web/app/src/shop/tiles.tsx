import { Badge, Group, Paper, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { graphql, type ResultOf } from "../api/graphql";
import { dotted } from "../lib/format";
import { t } from "../lib/i18n";
import { petStatusNames } from "../lib/labels";
import { Picture } from "../ui/pictures";
import { Price } from "../ui/Price";

export const ProductSummary = graphql(`
  fragment ProductSummary on Product {
    id
    name
    price
    inStock
    cover {
      thumbnailUrl
    }
    store {
      name
    }
  }
`);
export const PetSummary = graphql(`
  fragment PetSummary on Pet {
    id
    name
    breed
    price
    status
    forAdoption
    cover {
      thumbnailUrl
    }
    store {
      name
    }
  }
`);

type TileProps = { to: string; name: string; detail: string; picture?: string; children: ReactNode };

const Tile = ({ to, name, detail, picture, children }: TileProps) => (
  <Paper component={Link} to={to} p="xs">
    <Picture src={picture} />
    <Text fw={500} mt="xs" lh={1.3} lineClamp={2}>
      {name}
    </Text>
    <Text size="xs" c="dimmed" mt={2} truncate>
      {detail}
    </Text>
    <Group justify="space-between" gap={4} mt={4}>
      {children}
    </Group>
  </Paper>
);

export const ProductTile = ({ product }: { product: ResultOf<typeof ProductSummary> }) => (
  <Tile
    to={`/goods/${product.id}`}
    name={product.name}
    detail={product.store.name}
    picture={product.cover?.thumbnailUrl}
  >
    <Price amount={product.price} />
    {!product.inStock && <Badge color="gray">{t("售罄", "Sold out")}</Badge>}
  </Tile>
);

export const PetTile = ({ pet }: { pet: ResultOf<typeof PetSummary> }) => (
  <Tile
    to={`/pets/${pet.id}`}
    name={pet.name}
    detail={dotted(pet.breed, pet.store.name)}
    picture={pet.cover?.thumbnailUrl}
  >
    {pet.forAdoption ? <Badge color="teal">{t("待领养", "For adoption")}</Badge> : <Price amount={pet.price} />}
    {pet.status !== "AVAILABLE" && <Badge color="gray">{petStatusNames[pet.status]}</Badge>}
  </Tile>
);
