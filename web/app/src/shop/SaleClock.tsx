import { Text } from "@mantine/core";
import { graphql, type ResultOf } from "../api/graphql";
import { t } from "../lib/i18n";
import { Countdown } from "../ui/Countdown";

export const Sale = graphql(`
  fragment Sale on FlashSale {
    id
    status
    price
    startsAt
    endsAt
    product {
      id
      name
      cover {
        url
        thumbnailUrl
      }
    }
  }
`);

export function SaleClock({ sale }: { sale: ResultOf<typeof Sale> }) {
  if (sale.status === "OVER") return t("秒杀已结束", "This sale is over");
  const coming = sale.status === "COMING";
  return (
    <Text span inherit c="clay">
      {coming ? t("距秒杀开始", "Flash sale starts in") : t("距秒杀结束", "Flash sale ends in")}{" "}
      <Countdown to={coming ? sale.startsAt : sale.endsAt} />
    </Text>
  );
}
