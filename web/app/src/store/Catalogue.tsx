import { graphql, More, Refusals } from "../api/graphql";
import { mutate } from "../api/mutate";
import { t } from "../lib/i18n";
import { ExportButton } from "../ui/ExportButton";
import { ChoiceFilter, SearchFilter, useFilter } from "../ui/filters";
import { ButtonLink, Page } from "../ui/layout";
import { Paged } from "../ui/Paged";
import { useStore } from "./context";
import { PetDialog, PetEditor, StorePet } from "./PetEditor";
import { ProductDialog, ProductEditor, StoreProduct } from "./ProductEditor";

const Goods = graphql(
  `
    query StoreGoods($filter: ProductFilter, $after: String) {
      products(filter: $filter, after: $after) {
        nodes {
          ...StoreProduct
        }
        pageInfo {
          ...More
        }
      }
    }
  `,
  [StoreProduct, More],
);
const Pets = graphql(
  `
    query StorePets($filter: PetFilter, $after: String) {
      pets(filter: $filter, after: $after) {
        nodes {
          ...StorePet
        }
        pageInfo {
          ...More
        }
      }
    }
  `,
  [StorePet, More],
);
const Export = graphql(
  `
    mutation ProductExport($filter: ProductFilter) {
      productExport(filter: $filter) {
        export {
          url
        }
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);

export default function Catalogue() {
  const { storeId, may } = useStore();
  const pets = useFilter("kind")[0] === "pets";
  const filter = { storeId, search: useFilter("search")[0], listing: "ANY" as const };
  const edits = may("CATALOG_EDIT");
  return (
    <Page
      title={t("货架", "Catalogue")}
      actions={
        pets ? (
          edits && <PetDialog />
        ) : (
          <>
            <ExportButton action={() => mutate(Export, { filter })} />
            {edits && (
              <>
                <ButtonLink to="import">{t("导入", "Import")}</ButtonLink>
                <ProductDialog />
              </>
            )}
          </>
        )
      }
    >
      <ChoiceFilter
        name="kind"
        choices={[
          ["", t("商品", "Goods")],
          ["pets", t("宠物", "Pets")],
        ]}
      />
      <SearchFilter label={t("按名称搜索", "Search by name")} />
      {pets ? (
        <Paged
          key="pets"
          query={Pets}
          variables={{ filter }}
          select={(data) => data.pets}
          layout="cards"
          empty={t("没有找到宠物。", "No pets were found.")}
        >
          {(pet) => <PetEditor pet={pet} />}
        </Paged>
      ) : (
        <Paged
          key="goods"
          query={Goods}
          variables={{ filter }}
          select={(data) => data.products}
          layout="cards"
          empty={t("没有找到商品。", "No goods were found.")}
        >
          {(product) => <ProductEditor product={product} />}
        </Paged>
      )}
    </Page>
  );
}
