import { authExchange } from "@urql/exchange-auth";
import { retryExchange } from "@urql/exchange-retry";
import { cacheExchange, Client, fetchExchange, type Operation } from "urql";
import { fetchAndSetClock } from "./clock";
import { refreshExchange } from "./refresh";
import { credentials, lapsesSoon, renewSession } from "./session";
import { socketExchange } from "./socket";

const auth = authExchange(async ({ appendHeaders }) => ({
  addAuthToOperation: (operation) => appendHeaders(operation, credentials()),
  willAuthError: lapsesSoon,
  didAuthError: (error) => error.graphQLErrors.some(({ extensions }) => extensions.code === "UNAUTHENTICATED"),
  refreshAuth: renewSession,
}));

const safeToRepeat = ({ kind, variables }: Operation) =>
  kind === "query" || Boolean(variables?.key ?? variables?.input?.idempotencyKey);

const retry = retryExchange({
  maxNumberAttempts: 4,
  retryIf: (error, operation) => Boolean(error.networkError) && safeToRepeat(operation),
});

export const client = new Client({
  url: "/graphql",
  fetch: fetchAndSetClock,
  preferGetMethod: false,
  requestPolicy: "cache-and-network",
  // As plain JSON, a lapsed token gets status 200, and so leaves no error in the console.
  fetchOptions: { headers: { Accept: "application/json", "GraphQL-Require-Preflight": "true" } },
  exchanges: [refreshExchange, cacheExchange, retry, auth, fetchExchange, socketExchange],
});
