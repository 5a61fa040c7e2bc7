import { graphql, More } from "../api/graphql";
import { ChatCard, ChatSummary } from "../chat/summary";
import { t } from "../lib/i18n";
import { Page } from "../ui/layout";
import { Paged } from "../ui/Paged";
import { useStore } from "./context";

const List = graphql(
  `
    query Desk($storeId: ID!, $after: String) {
      storeConversations(storeId: $storeId, after: $after) {
        nodes {
          ...ChatSummary
        }
        pageInfo {
          ...More
        }
      }
    }
  `,
  [ChatSummary, More],
);

export default function Desk() {
  const { storeId } = useStore();
  return (
    <Page title={t("客服", "Chat desk")} narrow>
      <Paged
        query={List}
        variables={{ storeId }}
        select={(data) => data.storeConversations}
        empty={t("还没有顾客来咨询。", "No customer has written yet.")}
      >
        {(chat) => <ChatCard chat={chat} />}
      </Paged>
    </Page>
  );
}
