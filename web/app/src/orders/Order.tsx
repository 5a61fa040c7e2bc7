import { Alert, Group, Stack, Text } from "@mantine/core";
import { graphql } from "../api/graphql";
import { userId } from "../api/session";
import { BookingCard } from "../booking/BookingCard";
import { useRouteId } from "../lib/area";
import { dotted, money } from "../lib/format";
import { t } from "../lib/i18n";
import { fulfilmentNames, methodNames } from "../lib/labels";
import { Countdown } from "../ui/Countdown";
import { Fact, Page, Section } from "../ui/layout";
import { NotFound, Query } from "../ui/states";
import { BuyerActions } from "./BuyerActions";
import { CancelOrder } from "./CancelOrder";
import { OrderDetails, type OrderProps } from "./details";
import { History } from "./History";
import { Lines } from "./Lines";
import { RefundRequestCard } from "./RefundRequestCard";
import { StoreActions } from "./StoreActions";
import { OrderBadge, useLiveOrders } from "./summary";

const Details = graphql(
  `
    query Order($id: ID!) {
      order(id: $id) {
        ...OrderDetails
      }
    }
  `,
  [OrderDetails],
);

const refundStates = {
  PENDING: t("退款中", "On its way"),
  STUCK: t("人工处理中", "Being looked into"),
  DONE: t("已到账", "Arrived"),
  CREDITED: t("已存入钱包", "Put in the wallet"),
  SETTLED: t("已线下结清", "Settled by hand"),
};

/** One order, for its buyer, its store and admins alike: the API's can… fields say what to offer. */
export default function Order() {
  useLiveOrders();
  return (
    <Query query={Details} variables={{ id: useRouteId() }}>
      {({ order }) => (order ? <View order={order} /> : <NotFound />)}
    </Query>
  );
}

function View({ order }: OrderProps) {
  const { store, address, contact, shipment } = order;
  const mine = order.buyer.id === userId;
  return (
    <Page title={t("订单详情", "Order")} actions={<OrderBadge status={order.status} />}>
      {order.canPay && order.expiresAt && (
        <Alert>
          {t("付款剩余时间", "Time left to pay")} <Countdown to={order.expiresAt} />
        </Alert>
      )}
      {order.pickupCode && (
        <Alert color="teal" title={t("取货时请出示此码", "Show this code at the store")}>
          <Text fz={28} fw={700} lts={4}>
            {order.pickupCode}
          </Text>
        </Alert>
      )}
      <div className="split">
        <Stack>
          {order.appointment && <BookingCard booking={order.appointment} withinOrder />}
          <Section title={store.name}>
            <Lines {...order} />
            {order.refunds.map(({ id, amount, method, status }) => (
              <Fact key={id} label={t("退款", "Refund")}>
                {dotted(money(amount), methodNames[method], refundStates[status])}
              </Fact>
            ))}
            <Group gap="xs">
              {mine && <BuyerActions order={order} />}
              <StoreActions order={order} />
              {order.canCancel && !order.appointment && (
                <CancelOrder order={order} label={t("取消订单", "Cancel order")} />
              )}
            </Group>
          </Section>
          {order.refundRequests.map((request) => (
            <RefundRequestCard key={request.id} request={request} timeZone={store.timeZone} />
          ))}
        </Stack>
        <Stack>
          <Section title={fulfilmentNames[order.fulfilment]}>
            <Fact label={t("订单号", "Number")}>{order.id}</Fact>
            <Fact label={t("买家", "Buyer")}>{order.buyer.nickname}</Fact>
            {contact && <Fact label={t("联系人", "Contact")}>{dotted(contact.name, contact.phone)}</Fact>}
            {address && (
              <Fact label={t("地址", "Address")}>
                {dotted(address.name, address.phone, address.region, address.detail)}
              </Fact>
            )}
            {shipment && <Fact label={t("物流", "Shipment")}>{dotted(shipment.carrier, shipment.trackingNumber)}</Fact>}
            {order.note && <Fact label={t("备注", "Note")}>{order.note}</Fact>}
          </Section>
          <History order={order} />
        </Stack>
      </div>
    </Page>
  );
}
