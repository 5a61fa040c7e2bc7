import { Paper, Stack, Text } from "@mantine/core";
import { graphql, More } from "../api/graphql";
import { t } from "../lib/i18n";
import { Page } from "../ui/layout";
import { Paged } from "../ui/Paged";
import { FavouriteButton } from "./actions";
import { PetSummary, PetTile, ProductSummary, ProductTile } from "./tiles";

const List = graphql(
  `
    query Favourites($after: String) {
      viewer {
        favourites(after: $after) {
          nodes {
            id: itemId
            name
            product {
              ...ProductSummary
            }
            pet {
              ...PetSummary
            }
          }
          pageInfo {
            ...More
          }
        }
      }
    }
  `,
  [ProductSummary, PetSummary, More],
);

export default function Favourites() {
  return (
    <Page title={t("收藏", "Favourites")}>
      <Paged
        query={List}
        variables={{}}
        select={(data) => data.viewer?.favourites}
        layout="tiles"
        empty={t("收藏的商品和宠物会出现在这里。", "Goods and pets that you mark appear here.")}
      >
        {({ id, name, product, pet }) =>
          product ? (
            <ProductTile product={product} />
          ) : pet ? (
            <PetTile pet={pet} />
          ) : (
            <Paper>
              <Stack gap="xs">
                <Text>{name}</Text>
                <Text size="sm" c="dimmed">
                  {t("已下架", "No longer offered")}
                </Text>
                <FavouriteButton id={id} isFavourite />
              </Stack>
            </Paper>
          )
        }
      </Paged>
    </Page>
  );
}
