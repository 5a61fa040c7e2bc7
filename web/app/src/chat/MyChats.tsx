import { graphql, More } from "../api/graphql";
import { t } from "../lib/i18n";
import { Page } from "../ui/layout";
import { Paged } from "../ui/Paged";
import { ChatCard, ChatSummary, useLiveChats } from "./summary";

const List = graphql(
  `
    query MyChats($after: String) {
      viewer {
        conversations(after: $after) {
          nodes {
            ...ChatSummary
          }
          pageInfo {
            ...More
          }
        }
      }
    }
  `,
  [ChatSummary, More],
);

export default function MyChats() {
  useLiveChats();
  return (
    <Page title={t("聊天", "Chats")} narrow>
      <Paged
        query={List}
        variables={{}}
        select={(data) => data.viewer?.conversations}
        empty={t("在商品页点“联系门店”即可开始聊天。", "Start a chat with “Ask the store” on any item.")}
      >
        {(chat) => <ChatCard chat={chat} />}
      </Paged>
    </Page>
  );
}
