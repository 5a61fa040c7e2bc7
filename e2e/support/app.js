// Drives the app in Chromium, as a person would.

import assert from "node:assert/strict";
import { startBrowser } from "./playground.js";
import { demoPassword } from "./server.js";

/** @typedef {import("playwright-core").Page} Page */

/**
 * Runs `act` in a browser of its own, signed in unless `nickname` is empty.
 * It fails on any console error or outside request.
 * @param {import("node:test").TestContext} t
 * @param {string} url
 * @param {string} nickname
 * @param {(page: Page) => Promise<unknown>} act
 */
export async function browse(t, url, nickname, act) {
  const { context, problems } = await startBrowser(t, url);
  const page = await context.newPage();
  if (nickname) {
    await page.goto("/sign-in");
    await page.getByLabel("Nickname").fill(nickname);
    await page.getByLabel("Password").fill(demoPassword);
    await page.keyboard.press("Enter");
    await page.getByRole("link", { name: "Inbox" }).waitFor();
  }
  await act(page);
  assert.deepEqual(problems, []);
  await context.close();
}

/** @param {Page} page @param {string | RegExp} name */
export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

/** @param {Page} page @param {string | RegExp} text */
export const see = (page, text) => page.getByText(text, { exact: true }).first().waitFor();

/**
 * Opens a dialog by its button, and waits until it has taken the focus, which would cut typing short.
 * @param {Page} page
 * @param {string} name
 */
export async function openDialog(page, name) {
  await press(page, name);
  await page.locator("[role=dialog]:focus-within").waitFor();
}

/**
 * Opens a dialog by its button, fills its fields by their labels, and confirms.
 * @param {Page} page
 * @param {string} name
 * @param {Record<string, string>} [fields]
 */
export async function confirm(page, name, fields = {}) {
  await openDialog(page, name);
  for (const [label, value] of Object.entries(fields)) await page.getByRole("dialog").getByLabel(label).fill(value);
  await press(page, "Confirm");
}

/**
 * Lets an operation run, and then answers it with a fault.
 * @param {Page} page
 * @param {string} operationName
 * @param {object | null} data
 */
export const loseAnswer = (page, operationName, data, times = 1) =>
  page.route("**/graphql", async (route) => {
    if (route.request().postDataJSON().operationName !== operationName || times-- <= 0) return route.fallback();
    await route.fetch();
    const errors = [{ message: "Lost on the way", extensions: { code: "INTERNAL" } }];
    await route.fulfill({ json: { data, errors } });
  });

/**
 * Keeps the page's operations from the server until the function that it returns is called.
 * @param {Page} page
 */
export async function holdRequests(page) {
  let release = () => {};
  const held = new Promise((resolve) => (release = () => resolve(null)));
  await page.route("**/graphql", (route) => held.then(() => route.fallback()));
  return release;
}
