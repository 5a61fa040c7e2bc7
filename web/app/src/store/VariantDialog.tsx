import { SimpleGrid } from "@mantine/core";
import { graphql, Refusals, type ResultOf } from "../api/graphql";
import { mutate } from "../api/mutate";
import { t } from "../lib/i18n";
import { Dialog } from "../ui/Dialog";
import { Field, MoneyField } from "../ui/fields";
import type { Values } from "../ui/Form";

export const StoreVariant = graphql(`
  fragment StoreVariant on Variant {
    id
    sku
    name
    price
    stock
  }
`);
const Create = graphql(
  `
    mutation VariantCreate($productId: ID!, $input: VariantInput!) {
      variantCreate(productId: $productId, input: $input) {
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
    mutation VariantUpdate($id: ID!, $input: VariantUpdateInput!) {
      variantUpdate(id: $id, input: $input) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);
type Variant = ResultOf<typeof StoreVariant>;

export const VariantFields = ({ prefix = "", variant }: { prefix?: string; variant?: Variant }) => (
  <SimpleGrid cols={2}>
    <Field name={`${prefix}sku`} label={t("编码", "SKU")} defaultValue={variant?.sku} required />
    <Field name={`${prefix}name`} label={t("规格", "Variant")} defaultValue={variant?.name} />
    <MoneyField name={`${prefix}price`} label={t("价格", "Price")} defaultValue={variant?.price} required />
    {!variant && <Field name={`${prefix}stock`} label={t("库存", "Stock")} type="number" required />}
  </SimpleGrid>
);

export const readVariant = ({ text }: Values, prefix = "") => ({
  sku: text(`${prefix}sku`),
  name: text(`${prefix}name`),
  price: text(`${prefix}price`),
  stock: Number(text(`${prefix}stock`)),
});

export function VariantDialog({ productId, variant }: { productId: string; variant?: Variant }) {
  function save(values: Values) {
    const { stock, ...input } = readVariant(values);
    return variant
      ? mutate(Update, { id: variant.id, input })
      : mutate(Create, { productId, input: { ...input, stock } });
  }
  return (
    <Dialog label={variant ? t("改价", "Price") : t("添加规格", "Add a variant")} size="xs" action={save}>
      <VariantFields variant={variant} />
    </Dialog>
  );
}
