import { Group } from "@mantine/core";
import { graphql, Refusals, type ResultOf } from "../api/graphql";
import { mutate } from "../api/mutate";
import { dotted } from "../lib/format";
import { t } from "../lib/i18n";
import { speciesNames } from "../lib/labels";
import { AnimalFields, readAnimal } from "../ui/AnimalFields";
import { DeleteDialog, Dialog } from "../ui/Dialog";
import { Field } from "../ui/fields";
import type { Values } from "../ui/Form";
import { Row, Section } from "../ui/layout";
import { Empty } from "../ui/states";
import { readVaccinations, Vaccination, VaccinationsField } from "../ui/VaccinationsField";

export const PetProfile = graphql(
  `
    fragment PetProfile on PetProfile {
      id
      name
      species
      breed
      weightGrams
      birthday
      notes
      vaccinations {
        ...Vaccination
      }
    }
  `,
  [Vaccination],
);
const Create = graphql(
  `
    mutation PetProfileCreate($input: PetProfileInput!) {
      petProfileCreate(input: $input) {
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
    mutation PetProfileUpdate($id: ID!, $input: PetProfileInput!) {
      petProfileUpdate(id: $id, input: $input) {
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
    mutation PetProfileDelete($id: ID!) {
      petProfileDelete(id: $id) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);
type Pet = ResultOf<typeof PetProfile>;

export const PetProfiles = ({ pets }: { pets: Pet[] }) => (
  <Section title={t("我的宠物", "My pets")} actions={<PetProfileDialog />}>
    {pets.length === 0 && <Empty>{t("添加宠物后即可为它预约。", "Add a pet to book visits for it.")}</Empty>}
    {pets.map((pet) => (
      <Row
        key={pet.id}
        title={pet.name}
        detail={dotted(speciesNames[pet.species], pet.breed)}
        right={
          <Group gap={4}>
            <PetProfileDialog pet={pet} label={t("编辑", "Edit")} />
            <DeleteDialog action={() => mutate(Delete, { id: pet.id })} />
          </Group>
        }
      />
    ))}
  </Section>
);

export function PetProfileDialog({ pet, label = t("添加宠物", "Add a pet") }: { pet?: Pet; label?: string }) {
  function save(values: Values) {
    const { text } = values;
    const input = {
      ...readAnimal(values),
      weightGrams: Math.round(Number(text("weightGrams")) * 1000) || null,
      notes: text("notes"),
      vaccinations: readVaccinations(values),
    };
    return pet ? mutate(Update, { id: pet.id, input }) : mutate(Create, { input });
  }
  return (
    <Dialog label={label} size="xs" action={save}>
      <AnimalFields pet={pet}>
        <Field
          name="weightGrams"
          label={t("体重（千克）", "Weight in kg")}
          type="number"
          step="0.001"
          min={0}
          defaultValue={pet?.weightGrams ? pet.weightGrams / 1000 : ""}
        />
      </AnimalFields>
      <Field name="notes" label={t("注意事项", "Notes for the store")} defaultValue={pet?.notes} />
      <VaccinationsField initial={pet?.vaccinations} />
    </Dialog>
  );
}
