import { SimpleGrid } from "@mantine/core";
import type { ReactNode } from "react";
import type { Enum } from "../api/graphql";
import { t } from "../lib/i18n";
import { options, speciesNames } from "../lib/labels";
import { Field, SelectField } from "./fields";
import type { Values } from "./Form";

type Animal = { name: string; species: Enum<"Species">; breed: string; birthday: string | null };

/** What a store's pet and a customer's own have in common. `children` is one more short field. */
export const AnimalFields = ({ pet, children }: { pet?: Animal; children: ReactNode }) => (
  <>
    <Field name="name" label={t("名字", "Name")} defaultValue={pet?.name} required />
    <SimpleGrid cols={2}>
      <SelectField
        name="species"
        label={t("种类", "Species")}
        data={options(speciesNames)}
        defaultValue={pet?.species}
      />
      <Field name="breed" label={t("品种", "Breed")} defaultValue={pet?.breed} />
      {children}
      <Field name="birthday" label={t("生日", "Birthday")} type="date" defaultValue={pet?.birthday ?? ""} />
    </SimpleGrid>
  </>
);

export const readAnimal = ({ text, choice, optional }: Values): Animal => ({
  name: text("name"),
  species: choice<Enum<"Species">>("species"),
  breed: text("breed"),
  birthday: optional("birthday"),
});
