import { Paper } from "@mantine/core";
import { graphql, More } from "../api/graphql";
import { Booking, BookingCard } from "../booking/BookingCard";
import { today } from "../lib/format";
import { t } from "../lib/i18n";
import { DayPicker } from "../ui/DayPicker";
import { SearchFilter, useFilter } from "../ui/filters";
import { Page } from "../ui/layout";
import { Paged } from "../ui/Paged";
import { useStore } from "./context";

const List = graphql(
  `
    query Calendar($storeId: ID!, $filter: AppointmentFilter, $after: String) {
      appointments(storeId: $storeId, filter: $filter, after: $after) {
        nodes {
          ...Booking
        }
        pageInfo {
          ...More
        }
      }
    }
  `,
  [Booking, More],
);

export default function Calendar() {
  const { storeId, timeZone } = useStore();
  const [chosen, choose] = useFilter("date");
  const [nickname] = useFilter("search");
  const date = chosen ?? today(timeZone);
  return (
    <Page title={t("预约日历", "Calendar")} actions={<SearchFilter label={t("顾客", "Customer")} />}>
      <Paper>
        <DayPicker value={date} onChange={choose} />
      </Paper>
      <Paged
        query={List}
        variables={{ storeId, filter: { from: date, to: date, nickname } }}
        select={(data) => data.appointments}
        layout="cards"
        empty={t("这天没有预约。", "Nothing is booked that day.")}
      >
        {(booking) => <BookingCard booking={booking} />}
      </Paged>
    </Page>
  );
}
