import { Badge, Group, Text } from "@mantine/core";
import { graphql, Refusals, type ResultOf } from "../api/graphql";
import { useLive } from "../api/live";
import { mutate } from "../api/mutate";
import { useArea } from "../lib/area";
import { clockTime, dateTime, dotted } from "../lib/format";
import { t } from "../lib/i18n";
import { speciesNames } from "../lib/labels";
import { CancelOrder } from "../orders/CancelOrder";
import { Action } from "../ui/Action";
import { Dialog } from "../ui/Dialog";
import { ButtonLink, Card, Row } from "../ui/layout";
import { chosenStart, SlotPicker } from "./SlotPicker";

export const Booking = graphql(`
  fragment Booking on Appointment {
    id
    status
    serviceId
    serviceName
    startsAt
    endsAt
    conflicted
    canCancel
    canReschedule
    canCheckIn
    canFinish
    canLapse
    store {
      name
      timeZone
    }
    staff {
      nickname
    }
    customer {
      nickname
    }
    petProfile {
      name
      species
      breed
      weightGrams
      notes
    }
    order {
      id
      refundIfCancelledNow
      buyer {
        id
      }
      contact {
        name
        phone
      }
    }
  }
`);
const Move = graphql(
  `
    mutation Move($id: ID!, $startsAt: DateTime!) {
      appointmentReschedule(id: $id, startsAt: $startsAt) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);
const CheckIn = graphql(
  `
    mutation CheckIn($id: ID!) {
      appointmentCheckIn(id: $id) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);
const Finish = graphql(
  `
    mutation Finish($id: ID!) {
      appointmentFinish(id: $id) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);
const Lapse = graphql(
  `
    mutation Lapse($id: ID!) {
      appointmentLapse(id: $id) {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);
const Changed = graphql(`
  subscription BookingChanged($storeId: ID) {
    appointmentUpdated(storeId: $storeId) {
      id
    }
  }
`);

/** Follows your own bookings, or a store's. */
export const useLiveBookings = (storeId?: string) => useLive(Changed, { storeId });

const statuses = {
  HELD: [t("待付款", "Unpaid"), "clay"],
  BOOKED: [t("已预约", "Booked"), "blue"],
  CHECKED_IN: [t("已到店", "Checked in"), "violet"],
  DONE: [t("已完成", "Done"), "teal"],
  CANCELLED: [t("已取消", "Cancelled"), "gray"],
  LAPSED: [t("未到店", "Missed"), "gray"],
  OVERDUE: [t("待店长处理", "Overdue"), "red"],
};

export function BookingCard({ booking, withinOrder }: { booking: ResultOf<typeof Booking>; withinOrder?: boolean }) {
  const area = useArea();
  const { id, store, order, serviceId, petProfile: pet } = booking;
  const [status, colour] = statuses[booking.status];
  const party = area ? dotted(booking.customer?.nickname, order.contact?.name, order.contact?.phone) : store.name;
  return (
    <Card>
      <Row
        title={`${dateTime(booking.startsAt, store.timeZone)}–${clockTime(booking.endsAt, store.timeZone)}`}
        detail={dotted(
          booking.serviceName,
          pet?.name,
          party,
          t(`店员 ${booking.staff.nickname}`, `with ${booking.staff.nickname}`),
        )}
        right={
          <>
            <Badge color={colour}>{status}</Badge>
            {booking.conflicted && <Badge color="red">{t("排班冲突", "Conflict")}</Badge>}
          </>
        }
      />
      {area && pet && (
        <Text size="sm" className="prose">
          {dotted(
            speciesNames[pet.species],
            pet.breed,
            pet.weightGrams !== null && `${pet.weightGrams / 1000} kg`,
            pet.notes,
          )}
        </Text>
      )}
      <Group gap="xs">
        {booking.canCheckIn && (
          <Action variant="filled" action={() => mutate(CheckIn, { id })}>
            {t("到店登记", "Check in")}
          </Action>
        )}
        {booking.canFinish && (
          <Action variant="filled" action={() => mutate(Finish, { id })}>
            {t("完成", "Finish")}
          </Action>
        )}
        {booking.canReschedule && (
          <Dialog
            label={t("改期", "Move")}
            action={async (values) => mutate(Move, { id, startsAt: chosenStart(values) })}
          >
            <SlotPicker timeZone={store.timeZone} of={{ serviceId, rescheduling: id }} />
          </Dialog>
        )}
        {booking.canLapse && (
          <Dialog label={t("记为未到店", "Mark missed")} action={() => mutate(Lapse, { id })}>
            <Text>{t("不会退款。", "Nothing is refunded.")}</Text>
          </Dialog>
        )}
        {booking.canCancel && <CancelOrder order={order} bookingId={id} label={t("取消预约", "Cancel booking")} />}
        {!withinOrder && <ButtonLink to={`${area}/orders/${order.id}`}>{t("订单", "Order")}</ButtonLink>}
      </Group>
    </Card>
  );
}
