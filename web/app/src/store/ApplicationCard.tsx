import { Group, Text } from "@mantine/core";
import { graphql, Refusals, type ResultOf } from "../api/graphql";
import { mutate } from "../api/mutate";
import { dotted } from "../lib/format";
import { t } from "../lib/i18n";
import { Dialog } from "../ui/Dialog";
import { ReasonField } from "../ui/fields";
import { Card, Row } from "../ui/layout";

export const Application = graphql(`
  fragment Application on Adoption {
    id
    petName
    message
    canDecide
    contact {
      name
      phone
    }
  }
`);
const Approve = graphql(
  `
    mutation Approve($id: ID!) {
      adoptionApprove(id: $id) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);
const Decline = graphql(
  `
    mutation AdoptionDecline($id: ID!, $reason: String!) {
      adoptionDecline(id: $id, reason: $reason) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);

export function ApplicationCard({
  application: { id, petName, message, contact, canDecide },
}: {
  application: ResultOf<typeof Application>;
}) {
  return (
    <Card>
      <Row title={petName} detail={dotted(contact.name, contact.phone)} />
      <Text className="prose">{message}</Text>
      {canDecide && (
        <Group gap="xs">
          <Dialog label={t("通过", "Approve")} variant="filled" action={() => mutate(Approve, { id })}>
            <Text>{t("这只宠物的其他申请将被拒绝。", "This declines the other applications for this pet.")}</Text>
          </Dialog>
          <Dialog label={t("拒绝", "Decline")} action={({ text }) => mutate(Decline, { id, reason: text("reason") })}>
            <ReasonField />
          </Dialog>
        </Group>
      )}
    </Card>
  );
}
