import { Text, Timeline } from "@mantine/core";
import type { Enum } from "../api/graphql";
import { dateTime, dotted, money } from "../lib/format";
import { t } from "../lib/i18n";
import { Section } from "../ui/layout";
import type { OrderProps } from "./details";

const names: Record<Enum<"OrderEventKind">, string> = {
  PLACED: t("下单", "Placed"),
  PAID: t("付款", "Paid"),
  SHIPPED: t("发货", "Shipped"),
  HANDED_OVER: t("交付", "Handed over"),
  COMPLETED: t("完成", "Completed"),
  CANCELLED: t("取消", "Cancelled"),
  EXPIRED: t("过期", "Expired"),
  NOTE: t("门店留言", "Note"),
  REFUND_REQUESTED: t("申请退款", "Refund requested"),
  REFUND_DECLINED: t("拒绝退款", "Refund declined"),
  REFUND_WITHDRAWN: t("撤回申请", "Request withdrawn"),
  REFUNDED: t("退款", "Refunded"),
  REFUND_ARRIVED: t("退款到账", "Refund arrived"),
  STRAY_PAYMENT: t("退回多余付款", "Unneeded payment returned"),
  RESTOCKED: t("重新入库", "Restocked"),
  DISPUTED: t("发起纠纷", "Dispute opened"),
  RULED: t("平台裁决", "Ruled on"),
  RESCHEDULED: t("改期", "Moved"),
  CHECKED_IN: t("到店", "Checked in"),
  LAPSED: t("未到店", "Missed"),
};

export const History = ({ order: { timeline, store } }: OrderProps) => (
  <Section title={t("进度", "History")}>
    <Timeline active={timeline.length} bulletSize={14} lineWidth={2}>
      {timeline.map(({ kind, amount, text, actor, at }, i) => (
        <Timeline.Item key={i} title={dotted(names[kind], amount && money(amount))}>
          <Text size="sm" className="prose">
            {text}
          </Text>
          <Text size="xs" c="dimmed">
            {dotted(dateTime(at, store.timeZone), actor?.nickname)}
          </Text>
        </Timeline.Item>
      ))}
    </Timeline>
  </Section>
);
