import { CloseCode, createClient, type FormattedExecutionResult, type Sink, type SubscribePayload } from "graphql-ws";
import { subscriptionExchange } from "urql";
import { isPassing } from "./errors";
import { refresh } from "./refresh";
import { credentials, lapsesSoon, renewSession } from "./session";

let refused = false;

function ping(opened: WebSocket) {
  if (opened.readyState === WebSocket.OPEN) opened.send('{"type":"ping"}');
}

const socket = createClient({
  url: `${location.origin.replace("http", "ws")}/graphql`,
  lazyCloseTimeout: 10_000,
  retryAttempts: Infinity,
  shouldRetry: () => true,
  retryWait: (tries) =>
    new Promise((wake) => setTimeout(wake, Math.min(500 * 2 ** tries, 10_000) * (0.5 + Math.random()))),
  async connectionParams() {
    if (refused || lapsesSoon()) await renewSession();
    return credentials();
  },
  on: {
    closed: (event) => (refused = (event as CloseEvent).code === CloseCode.Forbidden),
    // Subscriptions that push state replay nothing, so read what changed meanwhile. A ping
    // that follows them is answered once the server has started them all.
    connected: (opened) => setTimeout(ping, 0, opened),
    pong: refresh,
  },
});

const resubscribeWait = 5000;

/** Subscribes again after a refusal that passes, which the socket itself would take as the end. */
function persist(payload: SubscribePayload, sink: Sink<FormattedExecutionResult>) {
  let stop: () => void;
  function subscribe() {
    stop = socket.subscribe<Record<string, unknown>, Record<string, unknown>>(payload, {
      next: (result) => sink.next(result),
      complete: () => sink.complete(),
      error(cause) {
        if (!Array.isArray(cause) || !isPassing(cause)) return sink.error(cause);
        const timer = setTimeout(() => {
          subscribe();
          refresh();
        }, resubscribeWait);
        stop = () => clearTimeout(timer);
      },
    });
  }
  subscribe();
  return () => stop();
}

export const socketExchange = subscriptionExchange({
  forwardSubscription: (request, { context }) => ({
    subscribe: (sink) => ({
      unsubscribe: persist(
        {
          query: request.query ?? "",
          // The socket reads this again at each reconnection, which is how `useLog` resumes.
          get variables() {
            return { ...request.variables, ...context.position?.() };
          },
        },
        sink,
      ),
    }),
  }),
});
