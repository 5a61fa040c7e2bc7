import { Badge, Button, Group, Text } from "@mantine/core";
import { Link } from "react-router";
import { graphql, Refusals } from "../api/graphql";
import { mutate } from "../api/mutate";
import { userId } from "../api/session";
import { StartChat } from "../chat/StartChat";
import { useRouteId } from "../lib/area";
import { day, dotted } from "../lib/format";
import { t } from "../lib/i18n";
import { petStatusNames, sexNames, speciesNames } from "../lib/labels";
import { useSignInPath } from "../shell/SignedIn";
import { announce } from "../ui/Action";
import { Dialog } from "../ui/Dialog";
import { Field, LongField } from "../ui/fields";
import { Fact } from "../ui/layout";
import { Photo } from "../ui/pictures";
import { Price } from "../ui/Price";
import { NotFound, Query } from "../ui/states";
import { AddToCart, FavouriteButton } from "./actions";
import { Showcase } from "./Showcase";

const Details = graphql(
  `
    query Pet($id: ID!) {
      pet(id: $id) {
        id
        name
        description
        species
        breed
        sex
        birthday
        price
        status
        available
        forAdoption
        isFavourite
        vaccinations {
          name
          givenOn
        }
        pictures {
          ...Photo
        }
        store {
          id
          name
        }
      }
    }
  `,
  [Photo],
);
const Apply = graphql(
  `
    mutation Apply($input: AdoptionApplyInput!) {
      adoptionApply(input: $input) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);

export default function Pet() {
  return (
    <Query query={Details} variables={{ id: useRouteId() }}>
      {({ pet }) =>
        !pet ? (
          <NotFound />
        ) : (
          <Showcase {...pet}>
            {pet.forAdoption ? (
              <Badge color="teal">{t("待领养", "For adoption")}</Badge>
            ) : (
              <Price amount={pet.price} large />
            )}
            <Text c="dimmed">
              {dotted(
                speciesNames[pet.species],
                pet.breed,
                sexNames[pet.sex],
                pet.status !== "AVAILABLE" && petStatusNames[pet.status],
              )}
            </Text>
            {pet.description && <Text className="prose">{pet.description}</Text>}
            {pet.birthday && <Fact label={t("生日", "Born")}>{day(pet.birthday)}</Fact>}
            {pet.vaccinations.map(({ name, givenOn }, i) => (
              <Fact key={i} label={t("疫苗", "Vaccinated")}>
                {dotted(name, day(givenOn))}
              </Fact>
            ))}
            <Fact label={t("门店", "Store")}>{pet.store.name}</Fact>
            {pet.forAdoption ? (
              pet.status === "AVAILABLE" && <Adopt petId={pet.id} />
            ) : (
              <AddToCart input={{ petId: pet.id }} disabled={!pet.available} />
            )}
            <Group grow gap="xs">
              <FavouriteButton {...pet} />
              <StartChat storeId={pet.store.id} />
            </Group>
          </Showcase>
        )
      }
    </Query>
  );
}

function Adopt({ petId }: { petId: string }) {
  const signIn = useSignInPath();
  const label = t("申请领养", "Apply to adopt");
  if (!userId)
    return (
      <Button component={Link} to={signIn} size="md">
        {label}
      </Button>
    );
  return (
    <Dialog
      label={label}
      variant="filled"
      size="md"
      action={async ({ text }) => {
        await mutate(Apply, {
          input: {
            petId,
            message: text("message"),
            contact: { name: text("contact.name"), phone: text("contact.phone") },
          },
        });
        announce(t("申请已提交，门店会联系你。", "Sent. The store will be in touch."));
      }}
    >
      <Field name="contact.name" label={t("姓名", "Name")} autoComplete="name" required />
      <Field name="contact.phone" label={t("电话", "Phone")} type="tel" required />
      <LongField name="message" label={t("介绍一下你的家", "Tell us about your home")} required />
    </Dialog>
  );
}
