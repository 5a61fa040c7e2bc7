import { Checkbox } from "@mantine/core";
import { useState } from "react";
import { graphql, Refusals, type Enum, type ResultOf } from "../api/graphql";
import { mutate } from "../api/mutate";
import { dotted, money } from "../lib/format";
import { t } from "../lib/i18n";
import { options, petStatusNames, sexNames } from "../lib/labels";
import { AnimalFields, readAnimal } from "../ui/AnimalFields";
import { Dialog } from "../ui/Dialog";
import { LongField, MoneyField, SelectField } from "../ui/fields";
import type { Values } from "../ui/Form";
import { Photo } from "../ui/pictures";
import { PicturesField } from "../ui/PicturesField";
import { readVaccinations, Vaccination, VaccinationsField } from "../ui/VaccinationsField";
import { useStore } from "./context";
import { ItemCard } from "./ItemCard";

export const StorePet = graphql(
  `
    fragment StorePet on Pet {
      id
      name
      description
      species
      breed
      sex
      birthday
      price
      status
      listed
      forAdoption
      pictures {
        ...Photo
      }
      vaccinations {
        ...Vaccination
      }
    }
  `,
  [Photo, Vaccination],
);
const Create = graphql(
  `
    mutation PetCreate($input: PetCreateInput!) {
      petCreate(input: $input) {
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
    mutation PetUpdate($id: ID!, $input: PetUpdateInput!) {
      petUpdate(id: $id, input: $input) {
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
    mutation PetDelete($id: ID!) {
      petDelete(id: $id) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);
type Pet = ResultOf<typeof StorePet>;

const forAdoption = t("待领养", "For adoption");

export const PetEditor = ({ pet }: { pet: Pet }) => (
  <ItemCard
    item={pet}
    detail={dotted(pet.breed, pet.forAdoption ? forAdoption : money(pet.price), petStatusNames[pet.status])}
    list={(listed) => mutate(Update, { id: pet.id, input: { listed } })}
    remove={() => mutate(Delete, { id: pet.id })}
    editors={<PetDialog pet={pet} />}
  />
);

export function PetDialog({ pet }: { pet?: Pet }) {
  const { storeId } = useStore();
  function save(values: Values) {
    const { text, optional, choice, checked, list } = values;
    const input = {
      ...readAnimal(values),
      description: text("description"),
      sex: choice<Enum<"Sex">>("sex"),
      price: optional("price") ?? "0.00",
      forAdoption: checked("forAdoption"),
      pictureIds: list("pictureIds"),
      vaccinations: readVaccinations(values),
    };
    return pet
      ? mutate(Update, { id: pet.id, input: { ...input, clearBirthday: !input.birthday } })
      : mutate(Create, { input: { ...input, storeId } });
  }
  return (
    <Dialog
      {...(pet ? { label: t("编辑", "Edit"), size: "xs" } : { label: t("新宠物", "New pet"), variant: "filled" })}
      action={save}
    >
      <AnimalFields pet={pet}>
        <SelectField name="sex" label={t("性别", "Sex")} data={options(sexNames)} defaultValue={pet?.sex} />
      </AnimalFields>
      <PriceFields pet={pet} />
      <LongField name="description" label={t("描述", "Description")} defaultValue={pet?.description} />
      <PicturesField initial={pet?.pictures} />
      <VaccinationsField initial={pet?.vaccinations} />
    </Dialog>
  );
}

function PriceFields({ pet }: { pet?: Pet }) {
  const [free, setFree] = useState(pet?.forAdoption ?? false);
  return (
    <>
      <Checkbox name="forAdoption" label={forAdoption} checked={free} onChange={() => setFree(!free)} />
      {!free && <MoneyField name="price" label={t("价格", "Price")} defaultValue={pet?.price} required />}
    </>
  );
}
