import { Navigate } from "react-router";
import { graphql, type ResultOf } from "../api/graphql";
import { userId } from "../api/session";
import { useRouteId } from "../lib/area";
import { Query } from "../ui/states";

const Find = graphql(`
  query Subject($id: ID!) {
    appointment(id: $id) {
      store {
        id
      }
      customer {
        id
      }
      order {
        id
      }
    }
    dispute(id: $id) {
      store {
        id
      }
      customer {
        id
      }
      conversation {
        id
      }
    }
    adoption(id: $id) {
      store {
        id
      }
      applicant {
        id
      }
    }
  }
`);

function pathTo({ appointment, dispute, adoption }: ResultOf<typeof Find>) {
  if (appointment)
    return appointment.customer?.id === userId
      ? "/bookings"
      : `/store/${appointment.store.id}/orders/${appointment.order.id}`;
  if (dispute?.conversation && dispute.customer.id !== userId)
    return `/store/${dispute.store.id}/chats/${dispute.conversation.id}`;
  return adoption && adoption.applicant.id !== userId ? `/store/${adoption.store.id}` : "/cases";
}

/** Leads from a notification to its booking, dispute or application, on the customer's side or the store's. */
export default function Subject() {
  return (
    <Query query={Find} variables={{ id: useRouteId() }}>
      {(found) => <Navigate replace to={pathTo(found)} />}
    </Query>
  );
}
