import { Badge, Group, Stack, Text, Title } from "@mantine/core";
import { Fragment, type ReactNode } from "react";
import { graphql } from "../api/graphql";
import { Booking, BookingCard } from "../booking/BookingCard";
import { ChatCard, ChatSummary } from "../chat/summary";
import { day, dotted, money } from "../lib/format";
import { t } from "../lib/i18n";
import { OrderCard, OrderSummary } from "../orders/summary";
import { Card, LinkCard, Page, Row, Stat } from "../ui/layout";
import { Query } from "../ui/states";
import { Application, ApplicationCard } from "./ApplicationCard";
import { useStore } from "./context";
import { StockDialog } from "./StockDialog";

const Work = graphql(
  `
    query Today($storeId: ID!) {
      today(storeId: $storeId) {
        date
        toShip {
          totalCount
          nodes {
            ...OrderSummary
          }
        }
        toHandOver {
          totalCount
          nodes {
            ...OrderSummary
          }
        }
        appointments {
          totalCount
          nodes {
            ...Booking
          }
        }
        overdueAppointments {
          totalCount
          nodes {
            ...Booking
          }
        }
        unansweredChats {
          totalCount
          nodes {
            ...ChatSummary
          }
        }
        refundRequests {
          totalCount
          nodes {
            id
            amount
            reason
            order {
              id
              buyer {
                nickname
              }
            }
          }
        }
        adoptions {
          totalCount
          nodes {
            ...Application
          }
        }
        lowStock {
          totalCount
          nodes {
            id
            name
            stock
            product {
              name
            }
          }
        }
      }
    }
  `,
  [OrderSummary, Booking, ChatSummary, Application],
);

export default function Today() {
  const { storeId } = useStore();
  return (
    <Query query={Work} variables={{ storeId }}>
      {({ today }) => (
        <Page
          title={t("今日待办", "Today's work")}
          actions={<Text c="dimmed">{day(today.date, { dateStyle: "full" })}</Text>}
        >
          <div className="stats">
            <Stat label={t("待发货", "To ship")} value={today.toShip.totalCount} />
            <Stat label={t("待自取", "To hand over")} value={today.toHandOver.totalCount} />
            <Stat label={t("今日预约", "Visits")} value={today.appointments.totalCount} />
            <Stat label={t("退款申请", "Refund requests")} value={today.refundRequests.totalCount} />
          </div>
          <Queue title={t("待发货", "To ship")} of={today.toShip}>
            {(order) => <OrderCard order={order} />}
          </Queue>
          <Queue title={t("待自取", "To hand over")} of={today.toHandOver}>
            {(order) => <OrderCard order={order} />}
          </Queue>
          <Queue title={t("逾期预约", "Overdue visits")} of={today.overdueAppointments}>
            {(booking) => <BookingCard booking={booking} />}
          </Queue>
          <Queue title={t("今日预约", "Visits")} of={today.appointments}>
            {(booking) => <BookingCard booking={booking} />}
          </Queue>
          <Queue title={t("待回复", "Unanswered chats")} of={today.unansweredChats}>
            {(chat) => <ChatCard chat={chat} />}
          </Queue>
          <Queue title={t("退款申请", "Refund requests")} of={today.refundRequests}>
            {({ order, reason, amount }) => (
              <LinkCard to={`orders/${order.id}`} title={order.buyer.nickname} detail={reason} right={money(amount)} />
            )}
          </Queue>
          <Queue title={t("领养申请", "Applications to adopt")} of={today.adoptions}>
            {(application) => <ApplicationCard application={application} />}
          </Queue>
          <Queue title={t("库存告急", "Low stock")} of={today.lowStock}>
            {({ id, name, stock, product }) => (
              <Card>
                <Row
                  title={dotted(product?.name, name)}
                  detail={t(`剩 ${stock} 件`, `${stock} left`)}
                  right={<StockDialog variantId={id} />}
                />
              </Card>
            )}
          </Queue>
        </Page>
      )}
    </Query>
  );
}

type QueueProps<Node> = {
  title: string;
  of: { totalCount: number; nodes: Node[] } | null;
  children: (node: Node) => ReactNode;
};

/** The first page of one kind of work, or nothing when there is none. */
function Queue<Node extends { id: string }>({ title, of, children }: QueueProps<Node>) {
  if (!of?.totalCount) return null;
  return (
    <Stack component="section" gap="xs">
      <Group gap="xs">
        <Title order={2}>{title}</Title>
        <Badge>
          {of.nodes.length < of.totalCount && `${of.nodes.length} / `}
          {of.totalCount}
        </Badge>
      </Group>
      <div className="cards">
        {of.nodes.map((node) => (
          <Fragment key={node.id}>{children(node)}</Fragment>
        ))}
      </div>
    </Stack>
  );
}
