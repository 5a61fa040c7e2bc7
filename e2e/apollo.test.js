import assert from "node:assert/strict";
import { test } from "node:test";
import { ApolloClient, ApolloLink, gql, HttpLink, InMemoryCache } from "@apollo/client";
import { GraphQLWsLink } from "@apollo/client/link/subscriptions";
import { createClient } from "graphql-ws";
import { firstValueFrom, ReplaySubject, take, toArray } from "rxjs";
import WebSocket from "ws";
import { signIn } from "./support/api.js";
import { startServer } from "./support/server.js";

/**
 * Signs in, and sets Apollo Client up in the usual way: subscriptions on a socket, the rest over HTTP.
 * @param {import("node:test").TestContext} t
 * @param {string} url
 * @param {string} nickname
 */
async function openApp(t, url, nickname) {
  const { credentials } = await signIn(url, nickname);
  const socket = createClient({
    url: `${url.replace("http", "ws")}/graphql`,
    webSocketImpl: WebSocket,
    connectionParams: credentials,
    retryAttempts: 0,
  });
  const apollo = new ApolloClient({
    cache: new InMemoryCache(),
    link: ApolloLink.split(
      ({ operationType }) => operationType === "subscription",
      new GraphQLWsLink(socket),
      new HttpLink({ uri: `${url}/graphql`, headers: credentials }),
    ),
  });
  t.after(() => apollo.stop());

  /** @param {string} query @param {Record<string, unknown>} [variables] @returns {Promise<any>} */
  const read = async (query, variables) => (await apollo.query({ query: gql(query), variables, fetchPolicy: "network-only" })).data;

  /** @param {string} mutation @param {Record<string, unknown>} variables @returns {Promise<any>} */
  async function change(mutation, variables) {
    const { data } = await apollo.mutate({ mutation: gql(mutation), variables });
    const [payload] = Object.values(data ?? {});
    assert.deepEqual(payload.userErrors, []);
    return payload;
  }

  /** @param {string} id @param {string} text */
  const say = (id, text) =>
    change(
      `mutation ($id: ID!, $text: String!) {
        messageSend(conversationId: $id, text: $text, idempotencyKey: $text) { userErrors { message } }
      }`,
      { id, text },
    );

  /** @param {string} id @param {number} afterSeq */
  function follow(id, afterSeq) {
    const query = gql`
      subscription ($id: ID!, $afterSeq: Int) {
        messageAdded(conversationId: $id, afterSeq: $afterSeq) { id seq text idempotencyKey sender { id nickname } }
      }
    `;
    /** @type {ReplaySubject<any>} */
    const events = new ReplaySubject();
    apollo.subscribe({ query, variables: { id, afterSeq } }).subscribe(events);
    return async (/** @type {number} */ count) =>
      (await firstValueFrom(events.pipe(take(count), toArray()))).map(({ data, error }) => {
        assert.ifError(error);
        return data.messageAdded;
      });
  }

  return { read, change, say, follow, dropSocket: () => socket.terminate() };
}

/** @param {any[]} messages */
const transcript = (messages) => messages.map(({ seq, sender, text }) => `${seq} ${sender.nickname}: ${text}`);

test("Apollo Client holds a chat, and resumes it after losing its socket", { timeout: 90_000 }, async (t) => {
  const url = await startServer(t);
  const customer = await openApp(t, url, "customer");
  const staff = await openApp(t, url, "staff");
  const { viewer } = await staff.read("{ viewer { memberships { store { id } } } }");
  const storeId = viewer.memberships[0].store.id;
  const { conversation } = await customer.change(
    "mutation ($storeId: ID) { conversationStart(storeId: $storeId) { conversation { id lastSeq } userErrors { message } } }",
    { storeId },
  );
  const { id, lastSeq } = conversation;
  const expected = ["customer: 在吗？", "staff: Hello!", "staff: Are you there?", "staff: We close at six.", "customer: 回来了"].map(
    (line, i) => `${lastSeq + 1 + i} ${line}`,
  );

  const customerHears = customer.follow(id, lastSeq);
  const staffHears = staff.follow(id, lastSeq);
  await customer.say(id, "在吗？");
  await staffHears(1);
  await staff.say(id, "Hello!");
  const before = await customerHears(2);
  assert.deepEqual(before.map(({ idempotencyKey }) => idempotencyKey), ["在吗？", null]);

  customer.dropSocket();
  await assert.rejects(customerHears(3));
  await staff.say(id, "Are you there?");
  await staff.say(id, "We close at six.");
  const customerHearsAgain = customer.follow(id, before[1].seq);
  await customerHearsAgain(2);
  await customer.say(id, "在吗？"); // A retry, which sends nothing.
  await customer.say(id, "回来了");

  assert.deepEqual(transcript([...before, ...(await customerHearsAgain(3))]), expected);
  assert.deepEqual(transcript(await staffHears(5)), expected);
  const { storeConversations } = await staff.read(
    `query ($storeId: ID!) {
      storeConversations(storeId: $storeId) {
        nodes { id unreadCount messages(last: 5) { nodes { id seq text sender { id nickname } } } }
      }
    }`,
    { storeId },
  );
  assert.equal(storeConversations.nodes[0].unreadCount, 1);
  assert.deepEqual(transcript(storeConversations.nodes[0].messages.nodes), expected);
});
