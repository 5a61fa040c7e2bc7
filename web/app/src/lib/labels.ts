// Names for the API's enums. A value added to the schema does not compile until it has one.

import type { Enum } from "../api/graphql";
import { t } from "./i18n";

export const speciesNames: Record<Enum<"Species">, string> = {
  DOG: t("狗", "Dog"),
  CAT: t("猫", "Cat"),
  OTHER: t("其他", "Other"),
};
export const sexNames: Record<Enum<"Sex">, string> = {
  UNKNOWN: t("性别未知", "Sex unknown"),
  MALE: t("公", "Male"),
  FEMALE: t("母", "Female"),
};
export const petStatusNames: Record<Enum<"PetStatus">, string> = {
  AVAILABLE: t("在售", "Available"),
  HELD: t("已被预订", "Reserved"),
  SOLD: t("已有新家", "Rehomed"),
};
export const methodNames: Record<Enum<"PaymentMethod">, string> = {
  WALLET: t("钱包", "Wallet"),
  ALIPAY: t("支付宝", "Alipay"),
  WECHAT: t("微信支付", "WeChat Pay"),
  COUNTER: t("柜台", "Counter"),
};
export const fulfilmentNames: Record<Enum<"Fulfilment">, string> = {
  PICKUP: t("到店自取", "Pickup"),
  DELIVERY: t("快递配送", "Delivery"),
  VISIT: t("到店服务", "Visit"),
};
export const orderStatusNames: Record<Enum<"OrderStatus">, string> = {
  UNPAID: t("待付款", "Unpaid"),
  PAID: t("已付款", "Paid"),
  SHIPPED: t("已发货", "Shipped"),
  COMPLETED: t("已完成", "Completed"),
  CANCELLED: t("已取消", "Cancelled"),
  EXPIRED: t("已过期", "Expired"),
  REFUNDED: t("已退款", "Refunded"),
};

/** Turns names into the options of a select. */
export const options = (names: Record<string, string>) =>
  Object.entries(names).map(([value, label]) => ({ value, label }));
