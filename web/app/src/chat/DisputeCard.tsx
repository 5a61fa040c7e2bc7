import { Alert, Badge, Group, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { graphql, type ResultOf } from "../api/graphql";
import { useArea } from "../lib/area";
import { dateTime, dotted } from "../lib/format";
import { t } from "../lib/i18n";
import { ButtonLink, Card, Row } from "../ui/layout";

export const DisputeSummary = graphql(`
  fragment DisputeSummary on Dispute {
    id
    status
    reason
    ruling
    createdAt
    customer {
      nickname
    }
    store {
      name
      timeZone
    }
    order {
      id
      refundable
      atCounter
    }
  }
`);

/** `children` are more buttons. */
export function DisputeCard({ dispute, children }: { dispute: ResultOf<typeof DisputeSummary>; children: ReactNode }) {
  const area = useArea();
  const { store, order } = dispute;
  return (
    <Card>
      <Row
        title={dotted(dispute.customer.nickname, store.name)}
        detail={dateTime(dispute.createdAt, store.timeZone)}
        right={
          dispute.status === "OPEN" ? (
            <Badge>{t("处理中", "Open")}</Badge>
          ) : (
            <Badge color="teal">{t("已裁决", "Ruled")}</Badge>
          )
        }
      />
      <Text className="prose">{dispute.reason}</Text>
      {dispute.ruling && (
        <Alert color="teal" className="prose" title={t("裁决", "Ruling")}>
          {dispute.ruling}
        </Alert>
      )}
      <Group gap="xs">
        {children}
        {order && <ButtonLink to={`${area}/orders/${order.id}`}>{t("订单", "Order")}</ButtonLink>}
      </Group>
    </Card>
  );
}
