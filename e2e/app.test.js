// The app's main journeys, in Chromium.

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { test } from "node:test";
import { signIn } from "./support/api.js";
import { browse, confirm, loseAnswer, press, see } from "./support/app.js";
import { startServer } from "./support/server.js";

test("the app", async (t) => {
  const url = await startServer(t, { PETHOME_RATE_LIMIT_FACTOR: "1000" });
  const manager = await signIn(url, "manager");
  const customer = await signIn(url, "customer");
  const storeId = (await manager.ask("{ viewer { memberships { store { id } } } }")).viewer.memberships[0].store.id;
  const { product } = (
    await manager.ask(
      `mutation ($storeId: ID!) {
        productCreate(input: {storeId: $storeId, name: "<b>Rope</b> Toy", variants: [{sku: "ROPE", price: "12.30", stock: 50}]}) {
          product { id variants { id } } userErrors { message }
        }
      }`,
      { storeId },
    )
  ).productCreate;
  await customer.ask("mutation { cartClear { userErrors { message } } }");

  /** @param {import("playwright-core").Page} page @param {string} method */
  async function checkOut(page, method) {
    await page.getByRole("searchbox").fill("rope</b>");
    await see(page, "No pets were found."); // Until then, the tiles are those of the whole shop.
    await page.getByRole("link", { name: "<b>Rope</b> Toy" }).click();
    await press(page, "Add to cart");
    await see(page, "Added to your cart");
    await page.goto("/cart");
    await page.getByRole("link", { name: "Check out" }).click();
    await page.getByLabel(method).check();
    await press(page, "Pay ¥12.30");
  }

  await t.test("shows a visitor prices for at most 200 KB of script, in either language", (t) =>
    browse(t, url, "", async (page) => {
      await page.goto("/");
      await see(page, "¥12.30");
      const scripts = await page.evaluate(() =>
        performance.getEntriesByType("resource").flatMap((entry) => (entry.name.endsWith(".js") ? entry.toJSON() : [])),
      );
      const size = scripts.reduce((sum, { encodedBodySize }) => sum + encodedBodySize, 0);
      assert.ok(size > 0 && size <= 200_000, `${size} bytes`);

      await press(page, "中文");
      await page.getByRole("link", { name: "登录" }).click();
      await press(page, "注册新账号");
      await page.getByLabel("昵称").fill("newcomer");
      await page.getByLabel("密码").fill("short");
      await press(page, "注册");
      const refusal = await page.locator("[name=password][aria-invalid=true]").getAttribute("aria-describedby");
      assert.match(await page.locator(`[id="${refusal}"]`).innerText(), /\p{Script=Han}/u);
    }),
  );

  await t.test("shows a desktop a QR code, and then the result of paying it", (t) =>
    browse(t, url, "customer", async (page) => {
      await checkOut(page, "WeChat Pay");
      await page.getByRole("img", { name: "Payment QR code" }).waitFor();
      const opened = page.context().waitForEvent("page");
      await page.getByRole("link", { name: "Open the payment page" }).click();
      await press(await opened, /Pay/);
      await see(page, "Payment received");
      await page.getByRole("link", { name: "View the order" }).click();
      await see(page, "Show this code at the store");
    }),
  );

  await t.test("takes a phone to the cashier, and back to the result", (t) =>
    browse(t, url, "customer", async (page) => {
      const device = await page.context().newCDPSession(page);
      await device.send("Emulation.setTouchEmulationEnabled", { enabled: true });
      await page.setViewportSize({ width: 390, height: 800 });
      await checkOut(page, "Alipay");
      await press(page, /确认支付/);
      await page.getByRole("status").waitFor();
      await page.getByRole("link", { name: "Back to the shop" }).click();
      await see(page, "Payment received");
    }),
  );

  await t.test("books a slot, and refunds it when it is cancelled", async (t) => {
    await manager.ask(
      `mutation ($storeId: ID!) {
        serviceCreate(input: {storeId: $storeId, name: "Paw Massage", price: "40.00", minutes: 30}) { userErrors { message } }
      }`,
      { storeId },
    );
    await browse(t, url, "customer", async (page) => {
      await page.getByRole("link", { name: "Services" }).click();
      await page.getByRole("link", { name: "Paw Massage" }).click();
      await page.getByLabel("Day").fill(new Date(Date.now() + 30 * 86_400_000).toISOString().slice(0, 10));
      await page.getByRole("group", { name: "Time" }).getByRole("button").first().click();
      await press(page, "Book and pay");
      await see(page, "Booked");
      await press(page, "Cancel booking");
      await see(page, "You get ¥40.00 back if you cancel now.");
      await press(page, "Confirm");
      await see(page, "¥40.00 · Wallet · Arrived");
      await page.getByRole("article").getByText("Cancelled").waitFor();
    });
  });

  async function buy() {
    const { orderPlace } = await customer.ask(
      "mutation ($id: ID) { orderPlace(input: {lines: [{variantId: $id}], payWith: WALLET}) { order { id } userErrors { message } } }",
      { id: product.variants[0].id },
    );
    return orderPlace.order;
  }

  await t.test("takes a dispute through to its ruling", async (t) => {
    const order = await buy();
    await browse(t, url, "customer", async (buyer) => {
      await buyer.goto(`/orders/${order.id}`);
      await confirm(buyer, "Open a dispute", { Reason: "The rope is frayed" });
      await see(buyer, "Admins can read this chat");
      await buyer.goto(`/orders/${order.id}`);
      await browse(t, url, "admin", async (admin) => {
        await admin.goto("/admin/disputes");
        await admin.getByRole("article").filter({ hasText: "The rope is frayed" }).getByText("Review").click();
        await confirm(admin, "Give a ruling", { Ruling: "Part of it goes back", Refund: "5.00" });
        await see(admin, "Ruled");
      });
      await see(buyer, "¥5.00 · Wallet · Arrived");
      await buyer.goto("/cases");
      await see(buyer, "Part of it goes back");
    });
    await browse(t, url, "manager", async (page) => {
      await page.goto("/inbox");
      await page.getByRole("article").filter({ hasText: "Part of it goes back" }).getByText("View").click();
      await page.waitForURL(new RegExp(`/store/${storeId}/chats/`));
    });
  });

  await t.test("refunds once when an answer is lost and the dialog is opened again", async (t) => {
    const order = await buy();
    await browse(t, url, "manager", async (page) => {
      await page.goto(`/store/${storeId}/orders/${order.id}`);
      await loseAnswer(page, "Refund", null);
      await confirm(page, "Refund", { Amount: "2.00", Reason: "Scuffed" });
      await see(page, "Lost on the way");
      await press(page, "Close");
      await page.getByRole("dialog").waitFor({ state: "hidden" });
      await confirm(page, "Refund");
      await page.getByRole("dialog").waitFor({ state: "hidden" });
    });
    const after = await manager.ask("query ($id: ID!) { order(id: $id) { refunded } }", { id: order.id });
    assert.equal(after.order.refunded, "2.00");
  });

  await t.test("shows a fault as one, and not as an empty page", (t) =>
    browse(t, url, "customer", async (page) => {
      await page.routeWebSocket("**/graphql", () => {}); // Connecting would read the cart again.
      await loseAnswer(page, "Cart", { viewer: null }, Infinity);
      await page.goto("/cart");
      await see(page, "Lost on the way");
      await page.unrouteAll({ behavior: "wait" });
      await press(page, "Try again");
      await see(page, "Your cart is empty.");
    }),
  );

  await t.test("names a sheet's bad cell, and imports it once corrected", (t) =>
    browse(t, url, "manager", async (page) => {
      /** @param {string} price */
      async function check(price) {
        const buffer = Buffer.from(`SKU,Name,Price,Stock\nBELL,Brass Bell,${price},7\n`);
        await page
          .getByLabel("File", { exact: true })
          .setInputFiles({ name: "goods.csv", mimeType: "text/csv", buffer });
        await press(page, "Check the file");
      }
      await page.goto(`/store/${storeId}/catalogue/import`);
      await check("cheap");
      await page.getByRole("alert").getByText(/row 2/i).waitFor();
      await check("8.50");
      await see(page, "1 new, 0 changed, 0 unchanged");
      await press(page, "Import now");
      await see(page, "Imported");
      await page.getByRole("link", { name: "Catalogue" }).click();
      await see(page, "BELL · ¥8.50 · 7 in stock");
    }),
  );

  await t.test("replaces a token that is refused, unnoticed", (t) =>
    browse(t, url, "customer", async (page) => {
      await page.evaluate(
        `localStorage.session = JSON.stringify({ ...JSON.parse(localStorage.session), token: "lapsed" })`,
      );
      await page.goto("/wallet");
      await see(page, "Balance");
    }),
  );
});
