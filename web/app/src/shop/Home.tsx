import { Box, Stack, Text, Title } from "@mantine/core";
import { useQuery } from "urql";
import { graphql, More, type ResultOf } from "../api/graphql";
import { t } from "../lib/i18n";
import { ChoiceFilter, SearchFilter, useFilter } from "../ui/filters";
import { LinkCard } from "../ui/layout";
import { Paged } from "../ui/Paged";
import { Picture } from "../ui/pictures";
import { Price } from "../ui/Price";
import { Sale, SaleClock } from "./SaleClock";
import { PetSummary, PetTile, ProductSummary, ProductTile } from "./tiles";

const Front = graphql(
  `
    query Front {
      categories {
        id
        name
      }
      flashSales(first: 2) {
        nodes {
          ...Sale
        }
        pageInfo {
          hasNextPage
        }
      }
    }
  `,
  [Sale],
);
const Sales = graphql(
  `
    query Sales($after: String) {
      flashSales(after: $after) {
        nodes {
          ...Sale
        }
        pageInfo {
          ...More
        }
      }
    }
  `,
  [Sale, More],
);
const Goods = graphql(
  `
    query Goods($filter: ProductFilter, $after: String) {
      products(filter: $filter, first: 10, after: $after) {
        nodes {
          ...ProductSummary
        }
        pageInfo {
          ...More
        }
      }
    }
  `,
  [ProductSummary, More],
);
const Pets = graphql(
  `
    query Pets($search: String, $after: String) {
      pets(filter: { search: $search }, first: 10, after: $after) {
        nodes {
          ...PetSummary
        }
        pageInfo {
          ...More
        }
      }
    }
  `,
  [PetSummary, More],
);

const SaleCard = ({ sale }: { sale: ResultOf<typeof Sale> }) =>
  sale.product && (
    <LinkCard
      to={`/sales/${sale.id}`}
      left={<Picture src={sale.product.cover?.thumbnailUrl} size={56} />}
      title={sale.product.name}
      detail={<SaleClock sale={sale} />}
      right={<Price amount={sale.price} />}
    />
  );

export default function Home() {
  const [search] = useFilter("search");
  const [shelf] = useFilter("shelf");
  const [{ data }] = useQuery({ query: Front });
  const categories = data?.categories.map(({ id, name }): [string, string] => [id, name]) ?? [];
  if (shelf === "sales" || data?.flashSales.pageInfo.hasNextPage)
    categories.unshift(["sales", t("秒杀", "Flash sales")]);
  const sales = search || shelf ? [] : (data?.flashSales.nodes ?? []);
  return (
    <Stack>
      <div className="hero">
        <Title c="clay.9">{t("好好爱它，从这里开始", "Everything for the ones you love")}</Title>
        <Text c="clay.9" size="sm" mt={4}>
          {t("身边门店的好物、洗护和新伙伴。", "Food, toys, grooming and new friends from stores near you.")}
        </Text>
        <Box maw="28rem" mt="md">
          <SearchFilter label={t("搜索商品和宠物", "Search goods and pets")} />
        </Box>
      </div>
      <ChoiceFilter name="shelf" choices={[["", t("全部", "All")], ["pets", t("宠物", "Pets")], ...categories]} />
      {sales.length > 0 && (
        <div className="cards">
          {sales.map((sale) => (
            <SaleCard key={sale.id} sale={sale} />
          ))}
        </div>
      )}
      {shelf === "sales" && (
        <Paged
          query={Sales}
          variables={{}}
          select={(data) => data.flashSales}
          layout="cards"
          empty={t("暂无秒杀。", "There are no flash sales.")}
        >
          {(sale) => <SaleCard sale={sale} />}
        </Paged>
      )}
      {shelf !== "pets" && shelf !== "sales" && (
        <>
          <Title order={2}>{t("好物", "Goods")}</Title>
          <Paged
            query={Goods}
            variables={{ filter: { search, categoryId: shelf } }}
            select={(data) => data.products}
            layout="tiles"
            empty={t("没有找到商品。", "No goods were found.")}
          >
            {(product) => <ProductTile product={product} />}
          </Paged>
        </>
      )}
      {(!shelf || shelf === "pets") && (
        <>
          <Title order={2}>{t("等你带回家", "Pets looking for a home")}</Title>
          <Paged
            query={Pets}
            variables={{ search }}
            select={(data) => data.pets}
            layout="tiles"
            empty={t("没有找到宠物。", "No pets were found.")}
          >
            {(pet) => <PetTile pet={pet} />}
          </Paged>
        </>
      )}
    </Stack>
  );
}
