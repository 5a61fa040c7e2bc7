import { Avatar, Badge, Text } from "@mantine/core";
import { graphql, type ResultOf } from "../api/graphql";
import { useLive } from "../api/live";
import { useArea } from "../lib/area";
import { dateTime } from "../lib/format";
import { t } from "../lib/i18n";
import { LinkCard } from "../ui/layout";

export const ChatSummary = graphql(`
  fragment ChatSummary on Conversation {
    id
    side
    unreadCount
    customer {
      nickname
    }
    peer {
      nickname
    }
    store {
      name
      timeZone
    }
    lastMessage {
      text
      createdAt
      card {
        title
      }
    }
  }
`);
const Changed = graphql(`
  subscription ChatChanged($storeId: ID) {
    conversationUpdated(storeId: $storeId) {
      id
    }
  }
`);
type Summary = ResultOf<typeof ChatSummary>;

/** Follows your own conversations, or a store's. */
export const useLiveChats = (storeId?: string) => useLive(Changed, { storeId });

export const otherParty = ({ side, customer, peer, store }: Summary) =>
  side === "CUSTOMER" ? (store?.name ?? peer?.nickname ?? "") : customer.nickname;

export function ChatCard({ chat }: { chat: Summary }) {
  const last = chat.lastMessage;
  return (
    <LinkCard
      to={`${useArea()}/chats/${chat.id}`}
      left={<Avatar name={otherParty(chat)} color="initials" aria-hidden />}
      title={otherParty(chat)}
      detail={
        last && (
          <Text inherit truncate>
            {last.text || last.card?.title || t("[图片]", "[Picture]")}
          </Text>
        )
      }
      right={
        <>
          {last && (
            <Text size="xs" c="dimmed">
              {dateTime(last.createdAt, chat.store?.timeZone)}
            </Text>
          )}
          {chat.unreadCount > 0 && <Badge variant="filled">{chat.unreadCount}</Badge>}
        </>
      }
    />
  );
}
