import { useThrottledCallback } from "@mantine/hooks";
import { useEffect, useRef } from "react";
import { useSubscription, type AnyVariables, type TypedDocumentNode } from "urql";
import { client } from "./client";
import { refresh } from "./refresh";

/** Keeps the page fresh through a subscription that pushes state. */
export function useLive<Variables extends AnyVariables>(
  query: TypedDocumentNode<unknown, Variables>,
  variables: NoInfer<Variables>,
) {
  const [{ data: events }] = useSubscription<unknown, number, AnyVariables>(
    { query, variables },
    (count = 0) => count + 1,
  );
  const refreshSoon = useThrottledCallback(refresh, 1000);
  useEffect(() => {
    if (events) refreshSoon();
  }, [events, refreshSoon]);
}

/**
 * Follows a numbered log from `start`, missing and repeating nothing across reconnections.
 * `onEvent` returns the variables that resume after that event. To follow another log, change the component's key.
 */
export function useLog<Data, Variables extends AnyVariables>(
  query: TypedDocumentNode<Data, Variables>,
  start: NoInfer<Variables>,
  onEvent: (data: Data) => NoInfer<Variables>,
) {
  const position = useRef(start);
  const handler = useRef(onEvent);
  useEffect(() => {
    handler.current = onEvent;
  });
  useEffect(() => {
    const events = client.subscription(query, position.current, { position: () => position.current });
    return events.subscribe(({ data }) => {
      if (data) position.current = handler.current(data);
    }).unsubscribe;
  }, [query]);
}
