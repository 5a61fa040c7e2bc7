import { graphql, Refusals, type ResultOf } from "../api/graphql";
import { mutate } from "../api/mutate";
import { dotted } from "../lib/format";
import { t } from "../lib/i18n";
import { DeleteDialog, Dialog } from "../ui/Dialog";
import { Field } from "../ui/fields";
import { Row, Section } from "../ui/layout";
import { Empty } from "../ui/states";

export const Address = graphql(`
  fragment Address on Address {
    id
    name
    phone
    region
    detail
  }
`);
const Create = graphql(
  `
    mutation AddressCreate($input: AddressInput!) {
      addressCreate(input: $input) {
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
    mutation AddressDelete($id: ID!) {
      addressDelete(id: $id) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);

export const Addresses = ({ addresses }: { addresses: ResultOf<typeof Address>[] }) => (
  <Section title={t("收货地址", "Addresses")} actions={<AddressDialog />}>
    {addresses.length === 0 && <Empty>{t("还没有地址。", "No addresses yet.")}</Empty>}
    {addresses.map(({ id, name, phone, region, detail }) => (
      <Row
        key={id}
        title={dotted(name, phone)}
        detail={dotted(region, detail)}
        right={<DeleteDialog action={() => mutate(Delete, { id })} />}
      />
    ))}
  </Section>
);

export const AddressDialog = () => (
  <Dialog
    label={t("添加地址", "Add an address")}
    size="xs"
    action={({ text }) =>
      mutate(Create, {
        input: { name: text("name"), phone: text("phone"), region: text("region"), detail: text("detail") },
      })
    }
  >
    <Field name="name" label={t("收件人", "Name")} autoComplete="name" required />
    <Field name="phone" label={t("电话", "Phone")} type="tel" required />
    <Field name="region" label={t("省市区", "Province, city and district")} required />
    <Field name="detail" label={t("详细地址", "Street and number")} autoComplete="street-address" required />
  </Dialog>
);
