import { graphql, type ResultOf } from "../api/graphql";
import { Booking } from "../booking/BookingCard";
import { RefundRequest } from "./RefundRequestCard";

export const OrderDetails = graphql(
  `
    fragment OrderDetails on Order {
      id
      status
      fulfilment
      note
      pickupCode
      total
      refunded
      refundable
      refundIfCancelledNow
      expiresAt
      canPay
      canCancel
      canReceive
      canRequestRefund
      canCounterPay
      canShip
      canHandOver
      canRefund
      canRestock
      store {
        id
        name
        timeZone
        permissions
      }
      buyer {
        id
        nickname
      }
      contact {
        name
        phone
      }
      address {
        name
        phone
        region
        detail
      }
      shipment {
        carrier
        trackingNumber
      }
      lines {
        id
        name
        variantName
        quantity
        total
      }
      appointment {
        ...Booking
      }
      refundRequests {
        ...RefundRequest
      }
      refunds {
        id
        status
        method
        amount
      }
      timeline {
        kind
        text
        amount
        at
        actor {
          nickname
        }
      }
    }
  `,
  [Booking, RefundRequest],
);

export type OrderProps = { order: ResultOf<typeof OrderDetails> };
