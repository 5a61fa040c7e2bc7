import { Group, Stack } from "@mantine/core";
import { useInterval } from "@mantine/hooks";
import { useEffect, useState } from "react";
import { client } from "../api/client";
import { graphql, Refusals, type ResultOf } from "../api/graphql";
import { useLog } from "../api/live";
import { Failure, mutate, problemsOf } from "../api/mutate";
import { refresh } from "../api/refresh";
import { t } from "../lib/i18n";
import { Action } from "../ui/Action";
import { Field } from "../ui/fields";
import { Form } from "../ui/Form";
import { Card } from "../ui/layout";
import { Empty } from "../ui/states";
import { UploadButton } from "../ui/UploadButton";
import { Bubble, Message } from "./Bubble";

const History = graphql(
  `
    fragment History on MessageConnection {
      nodes {
        ...Message
      }
      pageInfo {
        hasPreviousPage
        startCursor
      }
    }
  `,
  [Message],
);
export const ThreadStart = graphql(
  `
    fragment ThreadStart on Conversation {
      id
      side
      store {
        timeZone
      }
      messages(last: 30) {
        ...History
      }
    }
  `,
  [History],
);
const Earlier = graphql(
  `
    query Earlier($id: ID!, $before: String) {
      conversation(id: $id) {
        messages(last: 30, before: $before) {
          ...History
        }
      }
    }
  `,
  [History],
);
const Added = graphql(
  `
    subscription MessageAdded($id: ID!, $afterSeq: Int) {
      messageAdded(conversationId: $id, afterSeq: $afterSeq) {
        ...Message
      }
    }
  `,
  [Message],
);
const Send = graphql(
  `
    mutation Send($id: ID!, $text: String!, $key: String) {
      messageSend(conversationId: $id, text: $text, idempotencyKey: $key) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);
const SendPicture = graphql(
  `
    mutation SendPicture($id: ID!, $file: Upload!, $key: String) {
      messagePictureSend(conversationId: $id, file: $file, idempotencyKey: $key) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);
const MarkRead = graphql(
  `
    mutation MarkRead($id: ID!, $seq: Int) {
      conversationMarkRead(id: $id, seq: $seq) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);

/** A conversation's messages: those that it opened with, and then each from the subscription. */
export function Thread({ chat }: { chat: ResultOf<typeof ThreadStart> }) {
  const { id, side } = chat;
  const [{ nodes: messages, pageInfo }, setHistory] = useState(chat.messages);
  const seq = messages.at(-1)?.seq;
  // A picture's link lasts five minutes, so the query's latest copy of a message is the one to show.
  const latest = new Map(chat.messages.nodes.map((message) => [message.seq, message]));
  useInterval(refresh, 4 * 60_000, { autoInvoke: true });
  useLog(Added, { id, afterSeq: seq ?? 0 }, ({ messageAdded }) => {
    setHistory((history) => ({ ...history, nodes: [...history.nodes, messageAdded] }));
    return { id, afterSeq: messageAdded.seq };
  });

  useEffect(() => {
    if (seq && side !== "ADMIN") void client.mutation(MarkRead, { id, seq }).toPromise();
  }, [id, seq, side]);

  async function showEarlier() {
    const { data, error } = await client.query(Earlier, { id, before: pageInfo.startCursor });
    const earlier = data?.conversation?.messages;
    if (!earlier) throw new Failure(problemsOf(error), false);
    setHistory((history) => ({ ...earlier, nodes: [...earlier.nodes, ...history.nodes] }));
  }

  return (
    <Card>
      <div className="messages" role="log" aria-label={t("消息", "Messages")} tabIndex={0}>
        <Stack gap="xs">
          {pageInfo.hasPreviousPage && (
            <Action variant="subtle" action={showEarlier}>
              {t("更早的消息", "Earlier messages")}
            </Action>
          )}
          {messages.length === 0 && <Empty>{t("打个招呼吧。", "Say hello.")}</Empty>}
          {messages.map((message) => (
            <Bubble
              key={message.seq}
              message={latest.get(message.seq) ?? message}
              mine={message.side === side}
              timeZone={chat.store?.timeZone}
            />
          ))}
        </Stack>
      </div>
      <Form
        inline
        reset
        submit={t("发送", "Send")}
        action={({ text }, key) => mutate(Send, { id, text: text("text"), key })}
      >
        <Field
          name="text"
          className="grow"
          aria-label={t("输入消息", "Write a message")}
          placeholder={t("输入消息", "Write a message")}
          autoComplete="off"
          required
        />
      </Form>
      <Group>
        <UploadButton
          label={t("发送图片", "Add a picture")}
          action={(file, key) => mutate(SendPicture, { id, file, key })}
        />
      </Group>
    </Card>
  );
}
