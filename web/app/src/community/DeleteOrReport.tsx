import { graphql, Refusals, type Enum } from "../api/graphql";
import { mutate } from "../api/mutate";
import { userId } from "../api/session";
import { t } from "../lib/i18n";
import { announce } from "../ui/Action";
import { DeleteDialog, Dialog } from "../ui/Dialog";
import { ReasonField } from "../ui/fields";

const Report = graphql(
  `
    mutation Report($subject: ReviewSubject!, $id: ID!, $reason: String!) {
      reportSend(subject: $subject, id: $id, reason: $reason) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);

type Props = { subject: Enum<"ReviewSubject">; id: string; canDelete: boolean; remove: () => Promise<unknown> };

export function DeleteOrReport({ subject, id, canDelete, remove }: Props) {
  if (canDelete) return <DeleteDialog action={remove} />;
  return (
    userId && (
      <Dialog
        label={t("举报", "Report")}
        variant="subtle"
        size="xs"
        action={({ text }) =>
          mutate(Report, { subject, id, reason: text("reason") }).then(() =>
            announce(t("已举报，谢谢。", "Reported. Thank you.")),
          )
        }
      >
        <ReasonField />
      </Dialog>
    )
  );
}
