import { useOutletContext } from "react-router";
import { graphql, type Enum, type ResultOf } from "../api/graphql";

export const Workplace = graphql(`
  fragment Workplace on Store {
    id
    name
    timeZone
    permissions
  }
`);

/** The store whose back office is open. */
export function useStore() {
  const store = useOutletContext<ResultOf<typeof Workplace>>();
  return {
    storeId: store.id,
    timeZone: store.timeZone,
    may: (permission: Enum<"Permission">) => store.permissions.includes(permission),
  };
}
