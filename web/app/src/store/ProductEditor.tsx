import { Group, Text } from "@mantine/core";
import { graphql, Refusals, type ResultOf } from "../api/graphql";
import { mutate } from "../api/mutate";
import { dotted, money } from "../lib/format";
import { t } from "../lib/i18n";
import { Dialog } from "../ui/Dialog";
import { Field, LongField, SelectField } from "../ui/fields";
import type { Values } from "../ui/Form";
import { Photo } from "../ui/pictures";
import { PicturesField } from "../ui/PicturesField";
import { Query } from "../ui/states";
import { useStore } from "./context";
import { ItemCard } from "./ItemCard";
import { StockDialog } from "./StockDialog";
import { readVariant, StoreVariant, VariantDialog, VariantFields } from "./VariantDialog";

export const StoreProduct = graphql(
  `
    fragment StoreProduct on Product {
      id
      name
      description
      listed
      category {
        id
        name
      }
      pictures {
        ...Photo
      }
      variants {
        ...StoreVariant
      }
    }
  `,
  [Photo, StoreVariant],
);
const Categories = graphql(`
  query Categories {
    categories {
      value: id
      label: name
    }
  }
`);
const Create = graphql(
  `
    mutation ProductCreate($input: ProductCreateInput!) {
      productCreate(input: $input) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);
const Update = graphql(
  `
    mutation ProductUpdate($id: ID!, $input: ProductUpdateInput!) {
      productUpdate(id: $id, input: $input) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);
const Delete = graphql(
  `
    mutation ProductDelete($id: ID!) {
      productDelete(id: $id) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);
type Product = ResultOf<typeof StoreProduct>;

export function ProductEditor({ product }: { product: Product }) {
  const { may } = useStore();
  const { id } = product;
  return (
    <ItemCard
      item={product}
      detail={product.category?.name}
      list={(listed) => mutate(Update, { id, input: { listed } })}
      remove={() => mutate(Delete, { id })}
      editors={
        <>
          <ProductDialog product={product} />
          <VariantDialog productId={id} />
        </>
      }
    >
      {product.variants.map((variant) => (
        <Group key={variant.id} gap="xs" wrap="nowrap">
          <Text size="sm" className="grow">
            {dotted(
              variant.name || variant.sku,
              money(variant.price),
              t(`库存 ${variant.stock}`, `${variant.stock} in stock`),
            )}
          </Text>
          {may("CATALOG_EDIT") && <VariantDialog productId={id} variant={variant} />}
          <StockDialog variantId={variant.id} />
        </Group>
      ))}
    </ItemCard>
  );
}

export function ProductDialog({ product }: { product?: Product }) {
  const { storeId } = useStore();
  function save(values: Values, idempotencyKey: string) {
    const { text, optional, list } = values;
    const input = { name: text("name"), description: text("description"), pictureIds: list("pictureIds") };
    return product
      ? mutate(Update, { id: product.id, input: { ...input, categoryId: text("categoryId") } })
      : mutate(Create, {
          input: {
            ...input,
            storeId,
            categoryId: optional("categoryId"),
            variants: [readVariant(values, "variants.0.")],
            idempotencyKey,
          },
        });
  }
  return (
    <Dialog
      {...(product
        ? { label: t("编辑", "Edit"), size: "xs" }
        : { label: t("新商品", "New product"), variant: "filled" })}
      action={save}
    >
      <Field name="name" label={t("名称", "Name")} defaultValue={product?.name} required />
      <LongField name="description" label={t("描述", "Description")} defaultValue={product?.description} />
      <Query query={Categories}>
        {({ categories }) => (
          <SelectField
            name="categoryId"
            label={t("分类", "Category")}
            data={[{ value: "", label: t("无", "None") }, ...categories]}
            defaultValue={product?.category?.id}
          />
        )}
      </Query>
      {!product && <VariantFields prefix="variants.0." />}
      <PicturesField initial={product?.pictures} />
    </Dialog>
  );
}
