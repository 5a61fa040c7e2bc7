import { Download } from "lucide-react";
import { t } from "../lib/i18n";
import { Action } from "./Action";

/** Runs an export, and downloads its file. */
export const ExportButton = ({ action }: { action: () => Promise<{ export: { url: string } | null }> }) => (
  <Action
    leftSection={<Download />}
    action={() => action().then((payload) => payload.export && location.assign(payload.export.url))}
  >
    {t("导出", "Export")}
  </Action>
);
