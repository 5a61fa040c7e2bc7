import { Button, CloseButton, Fieldset, Group } from "@mantine/core";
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
  const [first] = useState(initial); // Rows are places in this list, which a refresh must not shift.
  const [rows, setRows] = useState(() => initial.map((_, i) => i));
  const [nextRow, setNextRow] = useState(initial.length);
  function add() {
    setRows([...rows, nextRow]);
    setNextRow(nextRow + 1);
  }
  return (
    <>
      {rows.map((row, i) => (
        <Fieldset key={row} p="sm" pos="relative">
          <input type="hidden" name="vaccinations" value={`vaccinations.${i}`} />
          <CloseButton
            size="sm"
            pos="absolute"
            top={8}
            right={8}
            aria-label={t("删除这条疫苗记录", "Remove this vaccination")}
            onClick={() => setRows(rows.filter((other) => other !== row))}
          />
          <Field
            name={`vaccinations.${i}.name`}
            label={t("疫苗", "Vaccination")}
            defaultValue={first[row]?.name}
            required
          />
          <Group grow align="start" mt="xs">
            <Field
              name={`vaccinations.${i}.givenOn`}
              label={t("接种日期", "Given on")}
              type="date"
              defaultValue={first[row]?.givenOn}
              required
            />
            <Field
              name={`vaccinations.${i}.expiresOn`}
              label={t("有效期至", "Valid until")}
              type="date"
              defaultValue={first[row]?.expiresOn ?? ""}
            />
          </Group>
        </Fieldset>
      ))}
      <Button variant="subtle" size="xs" onClick={add}>
        {t("添加疫苗记录", "Add a vaccination")}
      </Button>
    </>
  );
}

export const readVaccinations = ({ list, text, optional }: Values) =>
  list("vaccinations").map((row) => ({
    name: text(`${row}.name`),
    givenOn: text(`${row}.givenOn`),
    expiresOn: optional(`${row}.expiresOn`),
  }));
