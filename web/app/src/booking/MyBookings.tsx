import { graphql, More } from "../api/graphql";
import { t } from "../lib/i18n";
import { Page } from "../ui/layout";
import { Paged } from "../ui/Paged";
import { Booking, BookingCard, useLiveBookings } from "./BookingCard";

const List = graphql(
  `
    query MyBookings($after: String) {
      viewer {
        appointments(after: $after) {
          nodes {
            ...Booking
          }
          pageInfo {
            ...More
          }
        }
      }
    }
  `,
  [Booking, More],
);

export default function MyBookings() {
  useLiveBookings();
  return (
    <Page title={t("我的预约", "My bookings")} narrow>
      <Paged
        query={List}
        variables={{}}
        select={(data) => data.viewer?.appointments}
        empty={t("还没有预约。", "You have no bookings yet.")}
      >
        {(booking) => <BookingCard booking={booking} />}
      </Paged>
    </Page>
  );
}
