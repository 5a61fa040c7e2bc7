import { Badge } from "@mantine/core";
import { graphql } from "../api/graphql";
import { useRouteId } from "../lib/area";
import { t } from "../lib/i18n";
import { Page } from "../ui/layout";
import { NotFound, Query } from "../ui/states";
import { ChatSummary, otherParty, useLiveChats } from "./summary";
import { Thread, ThreadStart } from "./Thread";

const Details = graphql(
  `
    query Chat($id: ID!) {
      conversation(id: $id) {
        ...ChatSummary
        ...ThreadStart
        disputed
      }
    }
  `,
  [ChatSummary, ThreadStart],
);

export default function Chat() {
  useLiveChats();
  return (
    <Query query={Details} variables={{ id: useRouteId() }}>
      {({ conversation: chat }) =>
        !chat ? (
          <NotFound />
        ) : (
          <Page
            title={otherParty(chat)}
            narrow
            actions={chat.disputed && <Badge color="red">{t("平台已介入", "Admins can read this chat")}</Badge>}
          >
            <Thread key={chat.id} chat={chat} />
          </Page>
        )
      }
    </Query>
  );
}
