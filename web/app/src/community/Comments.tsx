import { Button, Group, Text } from "@mantine/core";
import { useState } from "react";
import { graphql, More, Refusals, type ResultOf } from "../api/graphql";
import { mutate } from "../api/mutate";
import { userId } from "../api/session";
import { dateTime, dotted } from "../lib/format";
import { t } from "../lib/i18n";
import { Dialog } from "../ui/Dialog";
import { Field, LongField } from "../ui/fields";
import { Form, type Values } from "../ui/Form";
import { Section } from "../ui/layout";
import { Paged } from "../ui/Paged";
import { Face, Person } from "../ui/pictures";
import { DeleteOrReport } from "./DeleteOrReport";

const List = graphql(
  `
    query Comments($postId: ID!, $threadId: ID, $after: String) {
      comments(postId: $postId, threadId: $threadId, after: $after) {
        nodes {
          id
          text
          replyCount
          canDelete
          createdAt
          author {
            ...Person
          }
          answers {
            nickname
          }
        }
        pageInfo {
          ...More
        }
      }
    }
  `,
  [Person, More],
);
const Create = graphql(
  `
    mutation CommentCreate($input: CommentCreateInput!) {
      commentCreate(input: $input) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);
const Delete = graphql(
  `
    mutation CommentDelete($id: ID!) {
      commentDelete(id: $id) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);

const write =
  (postId: string, replyToId?: string) =>
  ({ text }: Values, idempotencyKey: string) =>
    mutate(Create, { input: { postId, replyToId, text: text("text"), idempotencyKey } });

export const Comments = ({ postId }: { postId: string }) => (
  <Section title={t("评论", "Comments")}>
    <Thread postId={postId} />
    {userId && (
      <Form inline reset submit={t("发送", "Send")} action={write(postId)}>
        <Field
          name="text"
          className="grow"
          aria-label={t("写评论", "Write a comment")}
          placeholder={t("写评论", "Write a comment")}
          required
        />
      </Form>
    )}
  </Section>
);

const Thread = ({ postId, threadId }: { postId: string; threadId?: string }) => (
  <Paged
    query={List}
    variables={{ postId, threadId }}
    select={(data) => data.comments}
    empty={threadId ? undefined : t("还没有评论。", "No comments yet.")}
  >
    {(comment) => <Comment postId={postId} comment={comment} />}
  </Paged>
);

function Comment({ postId, comment }: { postId: string; comment: ResultOf<typeof List>["comments"]["nodes"][number] }) {
  const [open, setOpen] = useState(false);
  const { id, author, answers, replyCount } = comment;
  return (
    <Group align="start" wrap="nowrap" gap="sm">
      <Face user={author} size={32} />
      <div className="grow">
        <Text size="xs" c="dimmed">
          {dotted(author.nickname + (answers ? ` → ${answers.nickname}` : ""), dateTime(comment.createdAt))}
        </Text>
        <Text className="prose">{comment.text}</Text>
        <Group gap={0} ml={-14}>
          {userId && (
            <Dialog
              label={t("回复", "Reply")}
              variant="subtle"
              size="xs"
              action={(values, key) => write(postId, id)(values, key).then(() => setOpen(true))}
            >
              <LongField name="text" label={t("你的回复", "Your reply")} required />
            </Dialog>
          )}
          <DeleteOrReport subject="COMMENT" {...comment} remove={() => mutate(Delete, { id })} />
          {replyCount > 0 && (
            <Button variant="subtle" size="xs" aria-expanded={open} onClick={() => setOpen(!open)}>
              {t(`${replyCount} 条回复`, `Replies (${replyCount})`)}
            </Button>
          )}
        </Group>
        {open && replyCount > 0 && <Thread postId={postId} threadId={id} />}
      </div>
    </Group>
  );
}
