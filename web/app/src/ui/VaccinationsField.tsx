import { Button, Fieldset, Group } from "@mantine/core";
import { useState } from "react";
import { graphql, type ResultOf } from "../api/graphql";
import { t } from "../lib/i18n";
import { Field } from "./fields";
import type { Values } from "./Form";

export const Vaccination = graphql(`
  fragment Vaccination on Vaccination {
    name
    givenOn
    expiresOn
  }
`);

export function VaccinationsField({ initial = [] }: { initial?: ResultOf<typeof Vaccination>[] }) {
  const [count, setCount] = useState(initial.length);
  return (
    <>
      {Array.from({ length: count }, (_, i) => (
        <Fieldset key={i} p="sm">
          <input type="hidden" name="vaccinations" value={`vaccinations.${i}`} />
          <Field
            name={`vaccinations.${i}.name`}
            label={t("疫苗", "Vaccination")}
            description={t("留空即删除", "Leave it empty to remove it")}
            defaultValue={initial[i]?.name}
          />
          <Group grow align="start" mt="xs">
            <Field
              name={`vaccinations.${i}.givenOn`}
              label={t("接种日期", "Given on")}
              type="date"
              defaultValue={initial[i]?.givenOn}
            />
            <Field
              name={`vaccinations.${i}.expiresOn`}
              label={t("有效期至", "Valid until")}
              type="date"
              defaultValue={initial[i]?.expiresOn ?? ""}
            />
          </Group>
        </Fieldset>
      ))}
      <Button variant="subtle" size="xs" onClick={() => setCount(count + 1)}>
        {t("添加疫苗记录", "Add a vaccination")}
      </Button>
    </>
  );
}

export const readVaccinations = ({ list, text, optional }: Values) =>
  list("vaccinations")
    .map((row) => ({
      name: text(`${row}.name`),
      givenOn: text(`${row}.givenOn`),
      expiresOn: optional(`${row}.expiresOn`),
    }))
    .filter(({ name }) => name);
