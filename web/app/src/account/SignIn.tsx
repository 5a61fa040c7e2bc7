import { Button, Paper, Stack, Title } from "@mantine/core";
import { useState } from "react";
import { useSearchParams } from "react-router";
import { graphql, Refusals } from "../api/graphql";
import { mutate } from "../api/mutate";
import { deviceToken, startSession, Tokens } from "../api/session";
import { t } from "../lib/i18n";
import { Field } from "../ui/fields";
import { Form, type Values } from "../ui/Form";

const Enter = graphql(
  `
    mutation SignIn($input: SignInInput!) {
      signIn(input: $input) {
        session {
          ...Tokens
        }
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Tokens, Refusals],
);
const Join = graphql(
  `
    mutation SignUp($input: SignUpInput!) {
      signUp(input: $input) {
        session {
          ...Tokens
        }
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Tokens, Refusals],
);

export default function SignIn() {
  const [joining, setJoining] = useState(false);
  const next = useSearchParams()[0].get("next");

  async function submit({ text }: Values) {
    const input = { nickname: text("nickname"), password: text("password") };
    const { session } = await (joining
      ? mutate(Join, { input })
      : mutate(Enter, { input: { ...input, deviceToken: deviceToken() } }));
    if (session) startSession(session, next?.startsWith("/") ? next : "/");
  }

  return (
    <Paper maw="24rem" mx="auto" mt="xl" p="xl">
      <Stack>
        <Title>{joining ? t("加入宠物之家", "Join Pet Home") : t("欢迎回来", "Welcome back")}</Title>
        <Form key={String(joining)} submit={joining ? t("注册", "Sign up") : t("登录", "Sign in")} action={submit}>
          <Field name="nickname" label={t("昵称", "Nickname")} autoComplete="username" autoCapitalize="none" required />
          <Field
            name="password"
            label={t("密码", "Password")}
            type="password"
            autoComplete={joining ? "new-password" : "current-password"}
            required
          />
        </Form>
        <Button variant="subtle" onClick={() => setJoining(!joining)}>
          {joining ? t("已有账号", "I have an account") : t("注册新账号", "Create an account")}
        </Button>
      </Stack>
    </Paper>
  );
}
