import { Group, Stack } from "@mantine/core";
import { graphql, Refusals } from "../api/graphql";
import { mutate } from "../api/mutate";
import { t } from "../lib/i18n";
import { announce } from "../ui/Action";
import { Dialog } from "../ui/Dialog";
import { Field, LongField } from "../ui/fields";
import { Form } from "../ui/Form";
import { Page, Section } from "../ui/layout";
import { Face, Person } from "../ui/pictures";
import { Query } from "../ui/states";
import { UploadButton } from "../ui/UploadButton";
import { Address, Addresses } from "./Addresses";
import { PetProfile, PetProfiles } from "./PetProfiles";

const Details = graphql(
  `
    query Profile {
      viewer {
        user {
          ...Person
          bio
        }
        addresses {
          ...Address
        }
        petProfiles {
          ...PetProfile
        }
      }
    }
  `,
  [Person, Address, PetProfile],
);
const Update = graphql(
  `
    mutation ProfileUpdate($input: ProfileUpdateInput!) {
      profileUpdate(input: $input) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);
const Avatar = graphql(
  `
    mutation Avatar($file: Upload!) {
      avatarUpload(file: $file) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);
const Password = graphql(
  `
    mutation Password($input: PasswordChangeInput!) {
      passwordChange(input: $input) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);

const saved = () => announce(t("已保存", "Saved"));

export default function Profile() {
  return (
    <Page title={t("个人资料", "Profile")}>
      <Query query={Details}>
        {({ viewer }) =>
          viewer && (
            <div className="cards">
              <Section title={t("账号", "Account")} actions={<ChangePassword />}>
                <Group>
                  <Face user={viewer.user} size={64} />
                  <UploadButton label={t("更换头像", "Change picture")} action={(file) => mutate(Avatar, { file })} />
                </Group>
                <Form
                  submit={t("保存", "Save")}
                  action={({ text }) =>
                    mutate(Update, { input: { nickname: text("nickname"), bio: text("bio") } }).then(saved)
                  }
                >
                  <Field name="nickname" label={t("昵称", "Nickname")} defaultValue={viewer.user.nickname} required />
                  <LongField name="bio" label={t("简介", "About you")} defaultValue={viewer.user.bio} />
                </Form>
              </Section>
              <Stack>
                <Addresses addresses={viewer.addresses} />
                <PetProfiles pets={viewer.petProfiles} />
              </Stack>
            </div>
          )
        }
      </Query>
    </Page>
  );
}

const ChangePassword = () => (
  <Dialog
    label={t("修改密码", "Change password")}
    size="xs"
    action={({ text }) =>
      mutate(Password, { input: { currentPassword: text("currentPassword"), newPassword: text("newPassword") } }).then(
        saved,
      )
    }
  >
    <Field
      name="currentPassword"
      label={t("当前密码", "Current password")}
      type="password"
      autoComplete="current-password"
      required
    />
    <Field
      name="newPassword"
      label={t("新密码", "New password")}
      type="password"
      autoComplete="new-password"
      required
    />
  </Dialog>
);
