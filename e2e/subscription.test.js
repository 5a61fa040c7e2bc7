import assert from "node:assert/strict";
import { test } from "node:test";
import { createClient } from "graphql-ws";
import WebSocket from "ws";
import { signIn } from "./support/api.js";
import { startServer } from "./support/server.js";

test("a graphql-ws client follows its store's orders", { timeout: 90_000 }, async (t) => {
  const url = await startServer(t);
  const manager = await signIn(url, "manager");
  const customer = await signIn(url, "customer");
  const { viewer } = await manager.ask("{ viewer { memberships { store { id } } } }");
  const storeId = viewer.memberships[0].store.id;
  const { pets } = await customer.ask(
    "query ($storeId: ID) { pets(filter: { storeId: $storeId, status: AVAILABLE, forAdoption: false }) { nodes { id } } }",
    { storeId },
  );

  const client = createClient({
    url: `${url.replace("http", "ws")}/graphql`,
    webSocketImpl: WebSocket,
    connectionParams: manager.credentials,
    retryAttempts: 0,
  });
  const connected = new Promise((resolve) => client.on("connected", resolve));
  const closed = new Promise((resolve) => client.on("closed", resolve));
  const events = client.iterate({
    query: "subscription ($storeId: ID) { orderUpdated(storeId: $storeId) { id status buyer { nickname } } }",
    variables: { storeId },
  });
  await connected;
  // The protocol does not acknowledge a subscription, but the server takes a socket's messages in order.
  await client.iterate({ query: "{ __typename }" }).next();

  const { orderPlace } = await customer.ask(
    "mutation ($petId: ID) { orderPlace(input: { lines: [{ petId: $petId }] }) { order { id } userErrors { message } } }",
    { petId: pets.nodes[0].id },
  );
  assert.deepEqual((await events.next()).value, {
    data: { orderUpdated: { id: orderPlace.order.id, status: "UNPAID", buyer: { nickname: "customer" } } },
  });

  await manager.ask("mutation { signOut { userErrors { message } } }");
  assert.equal(/** @type {CloseEvent} */ (await closed).code, 4403);
});
