import assert from "node:assert/strict";
import { test } from "node:test";
import { signIn } from "./support/api.js";
import { browse, see } from "./support/app.js";
import { startRestartableServer } from "./support/restartable.js";

/** @param {import("playwright-core").Page} page @param {string} text */
async function say(page, text) {
  await page.getByLabel("Write a message").fill(text);
  await page.keyboard.press("Enter");
  await see(page, text);
}

/**
 * Returns what runs `work` between the pages' requests, since one that a kill cut off would be a console error.
 * @param {import("playwright-core").Page[]} pages
 */
async function watchRequests(pages) {
  /** @type {Promise<unknown>[]} */
  const answers = [];
  /** @type {Promise<unknown> | undefined} */
  let pause;
  for (const page of pages) {
    await page.route("**/graphql", async (route) => {
      await pause;
      answers.push(route.request().response().catch(() => {})); // The page may close first.
      await route.fallback();
    });
  }
  return (/** @type {() => Promise<unknown>} */ work) => (pause = Promise.all(answers).then(work));
}

test("two browsers chat across a restart, missing and repeating nothing", async (t) => {
  const { url, restart } = await startRestartableServer(t);
  const { viewer } = await (await signIn(url, "staff")).ask("{ viewer { memberships { store { id } } } }");
  const storeId = viewer.memberships[0].store.id;
  const { products } = await (
    await signIn(url, "customer")
  ).ask("query ($storeId: ID) { products(filter: {storeId: $storeId}) { nodes { id } } }", { storeId });

  await browse(t, url, "customer", (customer) =>
    browse(t, url, "staff", async (staff) => {
      await staff.goto(`/store/${storeId}/chats`);
      await customer.goto(`/goods/${products.nodes[0].id}`);
      const betweenRequests = await watchRequests([customer, staff]);
      await customer.getByRole("button", { name: "Ask the store" }).click();
      await say(customer, "Line 1");
      await staff.getByRole("link", { name: "Line 1" }).click();
      await say(staff, "Line 2");
      await see(customer, "Line 2");

      await betweenRequests(() =>
        restart(async (direct) => {
          const { ask } = await signIn(direct, "manager");
          const id = customer.url().split("/").at(-1);
          await ask(`mutation ($id: ID!) { messageSend(conversationId: $id, text: "Line 3") { userErrors { message } } }`, { id });
        }),
      );

      await see(customer, "Line 3");
      await say(customer, "Line 4");
      await see(staff, "Line 4");
      for (const page of [customer, staff]) {
        const lines = await page.getByRole("log").getByText(/^Line/).allInnerTexts();
        assert.deepEqual(lines, ["Line 1", "Line 2", "Line 3", "Line 4"]);
      }
    }),
  );
});
