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
      await customer.getByRole("button", { name: "Ask the store" }).click();
      await say(customer, "Line 1");
      await staff.getByRole("link", { name: "Line 1" }).click();
      await say(staff, "Line 2");
      await see(customer, "Line 2");
      // A request that the kill cut off would be a console error.
      await staff.waitForTimeout(3000);

      await restart(async (direct) => {
        const { ask } = await signIn(direct, "manager");
        await ask(
          `mutation ($id: ID!) { messageSend(conversationId: $id, text: "Line 3") { userErrors { message } } }`,
          {
            id: customer.url().split("/").at(-1),
          },
        );
      });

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
