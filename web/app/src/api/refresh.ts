import { makeOperation, type Exchange, type Operation } from "urql";
import { pipe, tap } from "wonka";

const shown = new Map<number, Operation>();
const inFlight = new Set<number>();
const outdated = new Set<number>();
let rerun: (operation: Operation) => void;

/** Runs the queries on screen again. Mutations, events and reconnections call it, so no page patches a cache. */
export function refresh() {
  for (const [key, operation] of shown) {
    // An answer that is on its way may have been read before the change.
    if (inFlight.has(key)) outdated.add(key);
    else rerun(operation);
  }
}

/** Tracks the queries for `refresh`. */
export const refreshExchange: Exchange = ({ client, forward }) => {
  rerun = (operation) =>
    client.reexecuteOperation(
      makeOperation("query", operation, { ...operation.context, requestPolicy: "network-only" }),
    );
  return (operations) =>
    pipe(
      operations,
      tap((operation) => {
        if (operation.kind === "query") {
          shown.set(operation.key, operation);
          inFlight.add(operation.key);
        } else if (operation.kind === "teardown") {
          for (const keys of [shown, inFlight, outdated]) keys.delete(operation.key);
        }
      }),
      forward,
      tap(({ operation, stale }) => {
        if (stale) return;
        inFlight.delete(operation.key);
        if (outdated.delete(operation.key)) setTimeout(() => rerun(operation));
      }),
    );
};
