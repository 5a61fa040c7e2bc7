import { Checkbox, Group } from "@mantine/core";
import { graphql, Refusals } from "../api/graphql";
import { mutate } from "../api/mutate";
import { t } from "../lib/i18n";
import { options } from "../lib/labels";
import { announce } from "../ui/Action";
import { Field, LongField, SelectField } from "../ui/fields";
import { Form, type Values } from "../ui/Form";
import { Card, Page } from "../ui/layout";

const Send = graphql(
  `
    mutation Announce($input: AnnouncementInput!) {
      announcementSend(input: $input) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);

const audiences = {
  EVERYONE: t("所有人", "Everyone"),
  STAFF: t("店员和店长", "Staff and managers"),
  MANAGERS: t("店长", "Managers"),
  ADMINS: t("管理员", "Admins"),
};

async function send({ text, choice, checked }: Values, idempotencyKey: string) {
  const channels = ["IN_APP" as const, ...(["PUSH", "SMS"] as const).filter(checked)];
  await mutate(Send, {
    input: {
      title: text("title"),
      body: text("body"),
      audience: choice<keyof typeof audiences>("audience"),
      channels,
      idempotencyKey,
    },
  });
  announce(t("公告已发送", "The announcement was sent"));
}

export default function Announcements() {
  return (
    <Page title={t("发布公告", "New announcement")} narrow>
      <Card>
        <Form reset submit={t("发送", "Send")} action={send}>
          <Field name="title" label={t("标题", "Title")} required />
          <LongField name="body" label={t("正文", "Text")} rows={6} required />
          <SelectField name="audience" label={t("发送给", "Audience")} data={options(audiences)} />
          <Group>
            <Checkbox name="PUSH" label={t("同时推送", "Also by push")} />
            <Checkbox name="SMS" label={t("同时发短信", "Also by SMS")} />
          </Group>
        </Form>
      </Card>
    </Page>
  );
}
