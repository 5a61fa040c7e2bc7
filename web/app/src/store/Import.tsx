import { Alert, Anchor, Checkbox, Text } from "@mantine/core";
import { useRef, useState } from "react";
import { graphql, Refusals } from "../api/graphql";
import { Failure, mutate } from "../api/mutate";
import { t } from "../lib/i18n";
import { options } from "../lib/labels";
import { Field, SelectField } from "../ui/fields";
import { Form, type Values } from "../ui/Form";
import { Card, Page } from "../ui/layout";
import { Query } from "../ui/states";
import { useStore } from "./context";

const Template = graphql(`
  query Template {
    importTemplateUrl
  }
`);
const Run = graphql(
  `
    mutation Import(
      $storeId: ID!
      $file: Upload!
      $dryRun: Boolean
      $encoding: String
      $stocktake: Boolean
      $key: String
    ) {
      productImport(
        storeId: $storeId
        file: $file
        dryRun: $dryRun
        encoding: $encoding
        stocktake: $stocktake
        idempotencyKey: $key
      ) {
        created
        updated
        unchanged
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);

/** A browser refuses to send a file that has been saved again since it was chosen. */
async function readable(file: File) {
  try {
    return new File([await file.arrayBuffer()], file.name);
  } catch {
    throw new Failure(
      [{ field: ["file"], message: t("文件已改动，请重新选择。", "The file has changed. Choose it again.") }],
      true,
    );
  }
}

/** Checks a file, and imports it only once its counts have been seen. */
export default function Import() {
  const { storeId } = useStore();
  const [result, setResult] = useState<{ dryRun: boolean; created: number; updated: number; unchanged: number }>();
  const checked = result?.dryRun === true;
  const edits = useRef(0);

  async function run(values: Values, key: string) {
    const dryRun = !checked;
    const editsAtStart = edits.current;
    const counts = await mutate(Run, {
      storeId,
      dryRun,
      key,
      file: await readable(values.file("file")),
      encoding: values.optional("encoding"),
      stocktake: values.checked("stocktake"),
    });
    // A check says nothing about a file or an option that was chosen while it ran.
    if (!dryRun || edits.current === editsAtStart) setResult({ ...counts, dryRun });
  }

  function forget() {
    edits.current++;
    setResult(undefined);
  }
  return (
    <Page title={t("导入商品", "Import goods")} narrow>
      <Card>
        <Text>
          {t(
            "上传 CSV 或 xlsx 文件，按编码新增或更新商品。任何一格有误都不会写入。",
            "A CSV or xlsx file creates and updates goods by SKU. If any cell is wrong, nothing is written.",
          )}
        </Text>
        <Query query={Template}>
          {({ importTemplateUrl }) => (
            <Anchor href={importTemplateUrl}>{t("下载模板", "Download the template")}</Anchor>
          )}
        </Query>
        <Form submit={checked ? t("确认导入", "Import now") : t("检查文件", "Check the file")} action={run}>
          <Field
            name="file"
            label={t("文件", "File")}
            type="file"
            accept=".csv,.xlsx"
            onClick={(event) => (event.currentTarget.value = "")}
            onChange={forget}
            required
          />
          <SelectField
            name="encoding"
            label={t("CSV 编码", "CSV encoding")}
            data={options({ "": "UTF-8", GB18030: t("GB18030（中文 Excel）", "GB18030 (Chinese Excel)") })}
            onChange={forget}
          />
          <Checkbox
            name="stocktake"
            label={t("盘点：文件中的库存是货架实数", "Stocktake: the file counts what is on the shelves")}
            onChange={forget}
          />
          {result && (
            <Alert
              color={checked ? "blue" : "teal"}
              title={checked ? t("文件无误", "The file is good") : t("导入完成", "Imported")}
            >
              {t(
                `新增 ${result.created}，更新 ${result.updated - result.unchanged}，未变 ${result.unchanged}`,
                `${result.created} new, ${result.updated - result.unchanged} changed, ${result.unchanged} unchanged`,
              )}
            </Alert>
          )}
        </Form>
      </Card>
    </Page>
  );
}
