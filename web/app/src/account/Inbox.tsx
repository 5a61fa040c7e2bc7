import { Group, Text } from "@mantine/core";
import { graphql, More, Refusals, type Enum } from "../api/graphql";
import { mutate } from "../api/mutate";
import { dateTime, dotted } from "../lib/format";
import { t } from "../lib/i18n";
import { Action } from "../ui/Action";
import { ButtonLink, Card, Page, Row } from "../ui/layout";
import { Paged } from "../ui/Paged";

const List = graphql(
  `
    query Inbox($after: String) {
      viewer {
        notifications(after: $after) {
          nodes {
            id
            kind
            subjectId
            title
            body
            read
            createdAt
            sender {
              nickname
            }
          }
          pageInfo {
            ...More
          }
        }
      }
    }
  `,
  [More],
);
const Read = graphql(
  `
    mutation Read($id: ID!) {
      notificationMarkRead(id: $id) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);
const ReadAll = graphql(
  `
    mutation ReadAll {
      notificationsMarkAllRead {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);

function linkTo(kind: Enum<"NotificationKind">, id: string | null) {
  const links: Partial<Record<typeof kind, string>> = {
    ORDER: `/orders/${id}`,
    PAYMENT: `/payments/${id}`,
    COMMENT: `/posts/${id}`,
    APPOINTMENT: `/inbox/${id}`,
    ADOPTION: `/inbox/${id}`,
    DISPUTE: `/inbox/${id}`,
  };
  return links[kind];
}

export default function Inbox() {
  return (
    <Page
      title={t("通知", "Inbox")}
      narrow
      actions={<Action action={() => mutate(ReadAll, {})}>{t("全部已读", "Mark all read")}</Action>}
    >
      <Paged
        query={List}
        variables={{}}
        select={(data) => data.viewer?.notifications}
        empty={t("暂时没有通知。", "Nothing has come in yet.")}
      >
        {({ id, kind, subjectId, title, body, read, sender, createdAt }) => {
          const link = linkTo(kind, subjectId);
          return (
            <Card>
              <Row
                title={title}
                detail={dotted(dateTime(createdAt), sender?.nickname)}
                right={
                  !read && (
                    <Action size="xs" variant="light" action={() => mutate(Read, { id })}>
                      {t("标为已读", "Mark read")}
                    </Action>
                  )
                }
              />
              <Text className="prose">{body}</Text>
              {link && (
                <Group>
                  <ButtonLink to={link} size="xs">
                    {t("查看", "View")}
                  </ButtonLink>
                </Group>
              )}
            </Card>
          );
        }}
      </Paged>
    </Page>
  );
}
