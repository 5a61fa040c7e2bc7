// A plain HTTP client, for setting the scene.

import assert from "node:assert/strict";
import { demoPassword } from "./server.js";

/**
 * Signs in to a demo account. `ask` returns an operation's data, and fails on any error.
 * @param {string} url
 * @param {string} nickname
 */
export async function signIn(url, nickname, password = demoPassword) {
  /** @type {Record<string, string>} */
  const credentials = {};

  /** @param {string} query @param {object} [variables] @returns {Promise<any>} */
  async function ask(query, variables) {
    const response = await fetch(`${url}/graphql`, {
      method: "POST",
      headers: { "Content-Type": "application/json", ...credentials },
      body: JSON.stringify({ query, variables }),
    });
    const { data, errors } = await response.json();
    assert.equal(errors, undefined);
    for (const payload of Object.values(data)) assert.deepEqual(payload?.userErrors ?? [], []);
    return data;
  }

  const data = await ask(
    "mutation ($input: SignInInput!) { signIn(input: $input) { session { token } userErrors { message } } }",
    { input: { nickname, password } },
  );
  credentials.Authorization = `Bearer ${data.signIn.session.token}`;
  return { ask, credentials };
}
