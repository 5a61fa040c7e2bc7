import { Badge, Group, Text } from "@mantine/core";
import { graphql, More, Refusals } from "../api/graphql";
import { mutate } from "../api/mutate";
import { dateTime, dotted } from "../lib/format";
import { t } from "../lib/i18n";
import { Action } from "../ui/Action";
import { DeleteDialog, Dialog } from "../ui/Dialog";
import { ReasonField } from "../ui/fields";
import { ButtonLink, Card, Fact, Page, Row } from "../ui/layout";
import { Paged } from "../ui/Paged";
import { Words } from "./Words";

const List = graphql(
  `
    query Reviews($after: String) {
      reviews(after: $after) {
        nodes {
          id
          source
          subject
          subjectId
          text
          reason
          createdAt
          author {
            nickname
          }
          reporter {
            nickname
          }
        }
        pageInfo {
          ...More
        }
      }
    }
  `,
  [More],
);
const Dismiss = graphql(
  `
    mutation Dismiss($id: ID!) {
      reviewDismiss(id: $id) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);
const Remove = graphql(
  `
    mutation Remove($id: ID!) {
      reviewRemove(id: $id) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);
const Ban = graphql(
  `
    mutation Ban($id: ID!, $reason: String!) {
      reviewBan(id: $id, reason: $reason) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);

const subjects = {
  POST: t("帖子", "Post"),
  COMMENT: t("评论", "Comment"),
  PROFILE: t("个人资料", "Profile"),
  PRODUCT: t("商品", "Product"),
  PET: t("宠物", "Pet"),
  STORE: t("门店", "Store"),
};

/** Where a subject can be seen with its pictures. */
const pages: Partial<Record<keyof typeof subjects, string>> = { POST: "posts", PRODUCT: "goods", PET: "pets" };

export default function Moderation() {
  return (
    <Page title={t("内容审核", "Moderation")}>
      <div className="split">
        <Paged
          query={List}
          variables={{}}
          select={(data) => data.reviews}
          empty={t("没有待审核的内容。", "Nothing waits for review.")}
        >
          {({ id, source, subject, subjectId, text, reason, createdAt, author, reporter }) => (
            <Card>
              <Row
                title={dotted(subjects[subject], author?.nickname)}
                detail={dateTime(createdAt)}
                right={<Badge>{source === "MATCH" ? t("已拦截", "Blocked") : t("被举报", "Reported")}</Badge>}
              />
              <Text className="prose">{text}</Text>
              <Fact label={source === "MATCH" ? t("命中词", "Matched") : t("举报理由", "Report")}>
                {dotted(reason, reporter?.nickname)}
              </Fact>
              <Group gap="xs">
                {subjectId && pages[subject] && (
                  <ButtonLink size="xs" to={`/${pages[subject]}/${subjectId}`}>
                    {t("查看", "View")}
                  </ButtonLink>
                )}
                <Action size="xs" action={() => mutate(Dismiss, { id })}>
                  {t("忽略", "Dismiss")}
                </Action>
                {author && (
                  <Dialog
                    label={t("永久封禁作者", "Ban the author for good")}
                    size="xs"
                    action={(values) => mutate(Ban, { id, reason: values.text("reason") })}
                  >
                    <ReasonField />
                  </Dialog>
                )}
                {source === "REPORT" && <DeleteDialog action={() => mutate(Remove, { id })} />}
              </Group>
            </Card>
          )}
        </Paged>
        <Words />
      </div>
    </Page>
  );
}
