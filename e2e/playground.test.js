import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { signIn } from "./support/api.js";
import { Tab, startBrowser } from "./support/playground.js";
import { startServer } from "./support/server.js";

/**
 * Defines a test with a server and a browser of its own. Any console error or outside request fails it.
 * @param {string} name
 * @param {Record<string, string>} settings
 * @param {(openTab: (nickname?: string) => Promise<Tab>, url: string) => Promise<void>} steps
 */
function scenario(name, settings, steps) {
  test(name, { timeout: 120_000 }, async (t) => {
    const url = await startServer(t, settings);
    const browser = await startBrowser(t, url);
    await steps(async (nickname) => {
      const tab = await Tab.open(browser);
      if (nickname) await tab.signIn(nickname);
      return tab;
    }, url);
    assert.deepEqual(browser.problems, []);
  });
}

/**
 * Runs a ready operation that must succeed, and returns its first field.
 * @param {Tab} tab
 * @param {string} name
 * @returns {Promise<any>}
 */
async function succeed(tab, name) {
  const { data, errors } = await tab.run(name);
  assert.equal(errors, undefined);
  const [field] = Object.values(data);
  assert.deepEqual(field.userErrors ?? [], []);
  return field;
}

/**
 * @param {Tab} watcher
 * @param {{id: string, status: string}} order
 */
function arrival(watcher, { id, status }) {
  return watcher.result(({ newestFirst }) =>
    newestFirst.some((/** @type {any} */ { data }) => data.orderUpdated.id === id && data.orderUpdated.status === status),
  );
}

scenario("a newcomer buys cat food and a kitten while the manager watches", {}, async (openTab) => {
  const customer = await openTab();
  assert.ok((await succeed(customer, "Browse")).nodes.length > 0);
  await customer.signIn("customer");
  const manager = await openTab("manager");
  assert.match((await manager.run("WatchOrders")).status, /Listening/);

  const food = (await succeed(customer, "BuyCatFood")).order;
  assert.equal(food.status, "PAID");
  assert.match(food.lines[0].name, /Cat Food/);
  assert.match(await customer.page.locator("#filled").innerText(), /\$catFoodId = "\d+"/);
  await arrival(manager, { id: (await succeed(customer, "OrderKitten")).order.id, status: "UNPAID" });
  await arrival(manager, { id: (await succeed(customer, "Pay")).order.id, status: "PAID" });
  await arrival(manager, food);
  await manager.page.getByRole("button", { name: "Stop query" }).click();
  await manager.result(({ status }) => status.includes("Stopped"));

  const titles = await customer.page.getByRole("tab").allTextContents();
  await customer.page.reload();
  assert.equal((await succeed(customer, "Me")).user.nickname, "customer");
  assert.deepEqual(await customer.page.getByRole("tab").allTextContents(), titles);
});

scenario("a customer chats with the store, posts and reads the inbox", {}, async (openTab) => {
  const customer = await openTab("customer");
  const { text } = (await succeed(customer, "Publish")).post;
  assert.equal((await succeed(customer, "Posts")).nodes[0].text, text);
  assert.ok((await succeed(customer, "Inbox")).unreadNotifications > 0);

  const question = (await succeed(customer, "Ask")).message;
  await customer.run("WatchChat");
  const answer = (await succeed(await openTab("staff"), "Answer")).message;
  assert.equal(answer.seq, question.seq + 1);
  await customer.result(({ newestFirst }) => newestFirst[0]?.data.messageAdded.seq === answer.seq);
});

scenario("the back office's operations run as they stand", {}, async (openTab) => {
  await succeed(await openTab("staff"), "Restock");
  await succeed(await openTab("admin"), "TopUp");
});

scenario("a manager imports a file through the upload control, and downloads the goods", {}, async (openTab) => {
  const manager = await openTab("manager");
  assert.match((await manager.run("Import")).errors[0].message, /Choose a file/);
  for (const [name, count] of Object.entries({ Today: 1, Revenue: 1, Payout: 0, BuyCatFood: 0 })) {
    assert.equal(await manager.page.getByRole("button", { name, exact: true }).count(), count, name);
  }

  const buffer = Buffer.from("编码,名称,价格,库存\n007,猫草 Cat Grass,9.90,30\n");
  await manager.page.getByLabel("File for").setInputFiles({ name: "goods.csv", mimeType: "text/csv", buffer });
  await manager.page.locator(".graphiql-query-editor .CodeMirror").evaluate((/** @type {any} */ { CodeMirror }) => {
    CodeMirror.setValue(CodeMirror.getValue().replace(/^( +dryRun:) true/m, "$1 false"));
  });
  // Clicking a tab brings back its stored text, which follows an edit a moment later.
  await manager.page.waitForFunction(() => globalThis.sessionStorage.getItem("manager.graphiql:tabState")?.includes("dryRun: false"));
  assert.equal((await succeed(manager, "Import")).created, 1);
  await manager.run("Import");
  await manager.result(({ data }) => data.productImport.unchanged === 1);

  await succeed(manager, "ExportGoods");
  const [download] = await Promise.all([
    manager.page.waitForEvent("download"),
    manager.page.getByRole("link", { name: "download" }).click(),
  ]);
  assert.match(download.suggestedFilename(), /\.xlsx$/);
});

scenario("idle and duplicated tabs outlive a short token", { PETHOME_SESSION_TTL: "8s" }, async (openTab) => {
  const customer = await openTab("customer");
  const copy = await customer.duplicate();
  const manager = await openTab("manager");
  let sockets = 0;
  manager.page.on("websocket", () => sockets++);
  await manager.run("WatchOrders");

  await sleep(12_000);
  await arrival(manager, (await succeed(customer, "BuyCatFood")).order);
  assert.equal(sockets, 1);
  assert.equal((await succeed(copy, "Me")).user.nickname, "customer");

  await customer.page.goto("about:blank");
  await copy.page.close();
  await sleep(9_000);
  await customer.page.goBack();
  assert.equal((await succeed(customer, "Me")).user.nickname, "customer");
});

scenario("a session ended elsewhere stops the subscription and asks to sign in", {}, async (openTab, url) => {
  const manager = await openTab("manager");
  await manager.run("WatchOrders");

  const elsewhere = await signIn(url, "manager");
  const { viewer } = await elsewhere.ask("{ viewer { sessions { id current } } }");
  for (const { id, current } of viewer.sessions) {
    if (!current) await elsewhere.ask("mutation ($id: ID!) { sessionEnd(id: $id) { userErrors { message } } }", { id });
  }
  await manager.result(({ status }) => status.includes("session has ended"));
  await manager.signIn("manager");
});

// Wrong passwords are forgotten at 03:00, which must not come during the test.
const daytime = { PETHOME_TIME_ZONE: new Date().getUTCHours() < 12 ? "Asia/Shanghai" : "UTC" };
scenario("a known device signs in while strangers have locked the nickname", daytime, async (openTab, url) => {
  const tab = await openTab("customer");
  await tab.signOut();
  for (let i = 0; i < 3; i++) await assert.rejects(signIn(url, "customer", "a wrong guess"));
  await assert.rejects(signIn(url, "customer"));

  await tab.submitSignIn("customer", "a slip of the finger");
  await tab.page.locator("#problem:not(:empty)").waitFor();
  await tab.signIn("customer");
});
