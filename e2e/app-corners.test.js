// What the app's main journeys pass by.

import assert from "node:assert/strict";
import { test } from "node:test";
import { signIn } from "./support/api.js";
import { browse, confirm, holdRequests, openDialog, press, see } from "./support/app.js";
import { startServer } from "./support/server.js";

const inDays = (/** @type {number} */ days) => new Date(Date.now() + days * 86_400_000).toISOString();

test("the app's corners", async (t) => {
  const url = await startServer(t, { PETHOME_RATE_LIMIT_FACTOR: "1000" });
  const manager = await signIn(url, "manager");
  const storeId = (await manager.ask("{ viewer { memberships { store { id } } } }")).viewer.memberships[0].store.id;

  await t.test("lets staff cancel a phone booking", async (t) => {
    const date = inDays(30).slice(0, 10);
    const { serviceCreate } = await manager.ask(
      `mutation ($storeId: ID!) {
        serviceCreate(input: {storeId: $storeId, name: "Trim", price: "40.00", minutes: 30}) { service { id } userErrors { message } }
      }`,
      { storeId },
    );
    const serviceId = serviceCreate.service.id;
    const { slots } = await manager.ask(
      "query ($serviceId: ID!, $date: Date!) { slots(serviceId: $serviceId, date: $date) { startsAt } }",
      { serviceId, date },
    );
    await manager.ask(
      "mutation ($input: PhoneBookInput!) { appointmentBookByPhone(input: $input) { userErrors { message } } }",
      {
        input: { serviceId, startsAt: slots[0].startsAt, contact: { name: "Caller", phone: "021-5555 0100" } },
      },
    );
    await browse(t, url, "staff", async (page) => {
      await page.goto(`/store/${storeId}/calendar?date=${date}&search=Caller`);
      await confirm(page, "Cancel booking");
      await see(page, "Cancelled");
    });
  });

  await t.test(
    "reaches a flash sale that the home page has no room for, and forgets a search that is left",
    async (t) => {
      const { productCreate } = await manager.ask(
        `mutation ($storeId: ID!) {
        productCreate(input: {storeId: $storeId, name: "Late Bone", variants: [{sku: "BONE", price: "9.00", stock: 5}]}) {
          product { variants { id } } userErrors { message }
        }
      }`,
        { storeId },
      );
      await manager.ask(
        "mutation ($input: FlashSaleCreateInput!) { flashSaleCreate(input: $input) { userErrors { message } } }",
        {
          input: {
            variantId: productCreate.product.variants[0].id,
            price: "1.00",
            quantity: 1,
            startsAt: inDays(60),
            endsAt: inDays(61),
          },
        },
      );
      await browse(t, url, "", async (page) => {
        await page.goto("/?search=nothing");
        await see(page, "No goods were found.");
        assert.equal(await page.getByRole("searchbox").inputValue(), "nothing");
        await page.getByRole("link", { name: "Shop", exact: true }).click();
        await page.waitForFunction((/** @type {any} */ box) => box.value === "", await page.getByRole("searchbox").elementHandle());
        await press(page, "Flash sales");
        await page.locator("a[href^='/sales/']", { hasText: "Late Bone" }).waitFor();
      });
    },
  );

  await t.test("sends a post only once its picture has arrived", (t) =>
    browse(t, url, "customer", async (page) => {
      await page.goto("/posts?search=Patience");
      await openDialog(page, "New post");
      await page.getByLabel("What would you like to share?").fill("Patience");
      const buffer = await page.screenshot();
      const release = await holdRequests(page);
      await page.locator("input[type=file]").setInputFiles({ name: "page.png", mimeType: "image/png", buffer });
      await page.getByRole("dialog").locator("[data-pending]").waitFor();
      await page.getByRole("button", { name: "Confirm" }).press("Enter");
      release();
      await page.getByRole("button", { name: "Remove the picture" }).waitFor();
      await press(page, "Confirm");
      await page.getByRole("link", { name: "Open the picture" }).waitFor();
    }),
  );
});
