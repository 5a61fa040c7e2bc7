import { Group, Paper, Text } from "@mantine/core";
import { useState } from "react";
import { PetProfile, PetProfileDialog } from "../account/PetProfiles";
import { graphql, Refusals, type Enum, type ResultOf } from "../api/graphql";
import { mutate } from "../api/mutate";
import { PayWith, Started, usePayment } from "../checkout/paying";
import { useRouteId } from "../lib/area";
import { dateTime, dotted, money } from "../lib/format";
import { t } from "../lib/i18n";
import { Field, SelectField } from "../ui/fields";
import { Form, type Values } from "../ui/Form";
import { Fact, Page } from "../ui/layout";
import { Price } from "../ui/Price";
import { Empty, NotFound, Query } from "../ui/states";
import { chosenStart, SlotPicker } from "./SlotPicker";

const Details = graphql(
  `
    query Service($id: ID!) {
      service(id: $id) {
        id
        name
        description
        needsPet
        vaccination
        staff {
          value: id
          label: nickname
        }
        store {
          name
          timeZone
        }
      }
      viewer {
        petProfiles {
          ...PetProfile
        }
      }
    }
  `,
  [PetProfile],
);
const Place = graphql(
  `
    mutation Book($input: AppointmentBookInput!) {
      appointmentBook(input: $input) {
        appointment {
          order {
            id
          }
        }
        payment {
          ...Started
        }
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Started, Refusals],
);

export default function Book() {
  return (
    <Query query={Details} variables={{ id: useRouteId() }}>
      {(data) => <BookingForm {...data} />}
    </Query>
  );
}

function BookingForm({ service, viewer }: ResultOf<typeof Details>) {
  const { scene, proceed } = usePayment();
  const [staffId, setStaffId] = useState("");
  const [petId, setPetId] = useState<string>();
  if (!service || !viewer) return <NotFound />;
  const { timeZone } = service.store;
  const pet = viewer.petProfiles.find(({ id }) => id === petId) ?? viewer.petProfiles.at(0);
  const of = { serviceId: service.id, staffId: staffId || null, petProfileId: pet?.id };

  async function book(values: Values, idempotencyKey: string) {
    const { text, optional, choice } = values;
    const booked = await mutate(
      Place,
      {
        input: {
          ...of,
          startsAt: chosenStart(values),
          expectedTotal: text("expectedTotal"),
          note: optional("note"),
          payWith: choice<Enum<"PaymentMethod">>("payWith"),
          scene,
          idempotencyKey,
        },
      },
      ({ appointment }) => appointment !== null,
    );
    await proceed({ ...booked, order: booked.appointment?.order });
  }

  return (
    <Page
      title={service.name}
      narrow
      actions={
        <Group gap="xs">
          {pet && <PetProfileDialog key={pet.id} pet={pet} label={t("编辑宠物", "Edit the pet")} />}
          <PetProfileDialog />
        </Group>
      }
    >
      <Text c="dimmed">
        {dotted(
          service.store.name,
          service.description,
          service.vaccination &&
            t(`需已接种：${service.vaccination}`, `Needs this vaccination: ${service.vaccination}`),
        )}
      </Text>
      <Paper>
        {service.needsPet && !pet ? (
          <Empty>{t("请先添加你的宠物。", "Add your pet first.")}</Empty>
        ) : (
          <Form submit={t("预约并支付", "Book and pay")} action={book}>
            <Group grow align="start">
              {pet && (
                <SelectField
                  name="petProfileId"
                  label={t("宠物", "Pet")}
                  data={viewer.petProfiles.map(({ id, name }) => ({ value: id, label: name }))}
                  value={pet.id}
                  onChange={(event) => setPetId(event.target.value)}
                />
              )}
              <SelectField
                name="staffId"
                label={t("店员", "With")}
                data={[{ value: "", label: t("不限", "Anyone") }, ...service.staff]}
                value={staffId}
                onChange={(event) => setStaffId(event.target.value)}
              />
            </Group>
            <SlotPicker timeZone={timeZone} of={of}>
              {({ price, terms }) => (
                <>
                  <Fact label={t("价格", "Price")}>
                    <Price amount={price} />
                  </Fact>
                  {terms.fees.map(({ from, amount }) => (
                    <Text key={from} size="xs" c="dimmed">
                      {t(
                        `${dateTime(from, timeZone)} 起取消收费 ${money(amount)}`,
                        `Cancelling costs ${money(amount)} from ${dateTime(from, timeZone)}`,
                      )}
                    </Text>
                  ))}
                </>
              )}
            </SlotPicker>
            <Field name="note" label={t("备注", "Note for the store")} />
            <PayWith />
          </Form>
        )}
      </Paper>
    </Page>
  );
}
