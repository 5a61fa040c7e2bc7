import { Anchor, Stack, Text } from "@mantine/core";
import { Link } from "react-router";
import { graphql, type ResultOf } from "../api/graphql";
import { useArea } from "../lib/area";
import { dateTime, dotted, money } from "../lib/format";
import { t } from "../lib/i18n";
import { Gallery, Photo } from "../ui/pictures";

export const Message = graphql(
  `
    fragment Message on Message {
      seq
      side
      text
      createdAt
      sender {
        nickname
      }
      picture {
        ...Photo
      }
      card {
        title
        price
        product {
          id
        }
        pet {
          id
        }
        order {
          id
        }
      }
    }
  `,
  [Photo],
);
type Props = { message: ResultOf<typeof Message>; mine: boolean; timeZone?: string };

export function Bubble({ message, mine, timeZone }: Props) {
  const area = useArea();
  const { card, picture } = message;
  const link =
    (card?.product && `/goods/${card.product.id}`) ??
    (card?.pet && `/pets/${card.pet.id}`) ??
    (card?.order && `${area}/orders/${card.order.id}`);
  const caption = card && dotted(card.title, money(card.price));
  return (
    <Stack gap={2} align={mine ? "end" : "start"}>
      <Text size="xs" c="dimmed">
        {dotted(
          message.sender.nickname,
          message.side === "ADMIN" && t("平台", "Pet Home"),
          dateTime(message.createdAt, timeZone),
        )}
      </Text>
      <div className="bubble prose" data-mine={mine}>
        {message.text}
        {picture && <Gallery pictures={[picture]} />}
        {link ? (
          <Anchor component={Link} to={link}>
            {caption}
          </Anchor>
        ) : (
          caption
        )}
      </div>
    </Stack>
  );
}
