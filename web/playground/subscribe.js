// Subscriptions over graphql-ws, each on a socket of its own.

import { endpoint } from "./http.js";
import * as session from "./session.js";

const eventsShown = 20;
const statuses = {
  listening: "Listening. 正在监听。",
  reconnecting: "Reconnecting; events may be missed. 正在重新连接，期间的事件可能丢失。",
  signedOut: "Stopped: the session has ended. 已停止：登录已失效。",
  stopped: "Stopped. 已停止。",
};

/**
 * Returns an observable for GraphiQL. GraphiQL shows only the last value, so each value repeats
 * the earlier events.
 * @param {import("./http.js").Operation} operation
 * @param {Record<string, string>} [headers] They go into connection_init.
 */
export function subscribe(operation, headers) {
  return {
    /** @param {{next(value: unknown): void, complete(): void}} observer */
    subscribe(observer) {
      const watching = new AbortController();
      /** @type {unknown[]} */
      let newestFirst = [];

      /** @param {string} status @param {unknown} [errors] */
      function show(status, errors) {
        if (!watching.signal.aborted) observer.next({ status, errors, newestFirst });
      }
      /** @param {string} status @param {unknown} [errors] */
      function finish(status, errors) {
        if (watching.signal.aborted) return;
        show(status, errors);
        watching.abort();
        stop(); // The client closes its socket once nothing uses it.
        observer.complete();
      }

      const client = connect(headers);
      // A ping that follows the subscription is answered once the server has started it.
      client.on("connected", (socket) => setTimeout(ping, 0, socket));
      client.on("pong", () => show(statuses.listening));
      client.on("closed", () => show(statuses.reconnecting));
      const stop = client.subscribe(operation, {
        next(event) {
          newestFirst = [event, ...newestFirst].slice(0, eventsShown);
          show(statuses.listening);
        },
        error: (reason) => finish(statuses.stopped, errorsOf(reason)),
        complete: () => finish(statuses.stopped),
      });
      session.events.addEventListener("end", () => finish(statuses.signedOut), { signal: watching.signal });
      return { unsubscribe: () => finish(statuses.stopped) };
    },
  };
}

/** @param {WebSocket} socket */
function ping(socket) {
  if (socket.readyState === WebSocket.OPEN) socket.send('{"type":"ping"}');
}

/** @param {Record<string, string>} [headers] */
function connect(headers) {
  return graphqlWs.createClient({
    url: endpoint.href.replace(/^http/, "ws"),
    connectionParams: () => ({ ...session.credentials(), ...headers }),
    shouldRetry: () => true,
    retryAttempts: 10,
    // A close with 4403 means a lapsed token or an ended session. Renewing mends the first and
    // reveals the second.
    async retryWait(retries) {
      await new Promise((resolve) => setTimeout(resolve, Math.min(retries, 5) * 1000));
      await session.renew();
    },
  });
}

/** @param {unknown} reason GraphQL errors, or the socket's last event. */
function errorsOf(reason) {
  if (Array.isArray(reason)) return reason;
  if (reason instanceof CloseEvent) return [{ message: `${reason.code} ${reason.reason}` }];
  return [{ message: "The connection failed. 连接失败。" }];
}
