import { Anchor, Button, Paper, Stack, Text, ThemeIcon, Title } from "@mantine/core";
import { Check, X } from "lucide-react";
import { QRCodeSVG } from "qrcode.react";
import { Link } from "react-router";
import { graphql } from "../api/graphql";
import { useLive } from "../api/live";
import { useRouteId } from "../lib/area";
import { t } from "../lib/i18n";
import { methodNames } from "../lib/labels";
import { Countdown } from "../ui/Countdown";
import { Price } from "../ui/Price";
import { NotFound, Query } from "../ui/states";
import { Started } from "./paying";

const Details = graphql(
  `
    query Payment($id: ID!) {
      payment(id: $id) {
        ...Started
        method
        amount
        stray
        expiresAt
        order {
          id
        }
      }
    }
  `,
  [Started],
);
const Changed = graphql(`
  subscription PaymentChanged($id: ID!) {
    paymentUpdated(id: $id) {
      status
    }
  }
`);

const headings = {
  PENDING: t("等待付款", "Waiting for your payment"),
  PAID: t("支付成功", "Payment received"),
  CLOSED: t("支付已关闭", "This payment is closed"),
};

export default function Payment() {
  const id = useRouteId();
  useLive(Changed, { id });
  return (
    <Query query={Details} variables={{ id }}>
      {({ payment }) => {
        if (!payment) return <NotFound />;
        const { status, cashierUrl, order } = payment;
        const method = methodNames[payment.method];
        return (
          <Paper maw="26rem" mx="auto" p="xl">
            <Stack align="center" ta="center">
              {status !== "PENDING" && (
                <ThemeIcon size={56} radius="xl" color={status === "PAID" ? "teal" : "gray"}>
                  {status === "PAID" ? <Check /> : <X />}
                </ThemeIcon>
              )}
              <Title aria-live="polite">{headings[status]}</Title>
              <Price amount={payment.amount} large />
              {payment.stray && (
                <Text>
                  {t("订单已不需要这笔款项，将原路退回。", "The order no longer needed it, so it is being returned.")}
                </Text>
              )}
              {cashierUrl && payment.showAsQr && (
                <>
                  <QRCodeSVG value={cashierUrl} size={208} marginSize={2} title={t("付款二维码", "Payment QR code")} />
                  <Text>{t(`请用${method}扫码`, `Scan with ${method}`)}</Text>
                </>
              )}
              {cashierUrl?.startsWith("http") && (
                <Anchor href={cashierUrl} target="_blank" rel="noreferrer">
                  {t("打开支付页面", "Open the payment page")}
                </Anchor>
              )}
              {status === "PENDING" && payment.expiresAt && (
                <Text c="dimmed" size="sm">
                  {t("剩余时间", "Time left")} <Countdown to={payment.expiresAt} />
                </Text>
              )}
              <Button
                component={Link}
                to={order ? `/orders/${order.id}` : "/wallet"}
                variant={status === "PENDING" ? "default" : "filled"}
                fullWidth
              >
                {order ? t("查看订单", "View the order") : t("查看钱包", "View your wallet")}
              </Button>
            </Stack>
          </Paper>
        );
      }}
    </Query>
  );
}
