// Drives the playground in Chromium, as a person would.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { demoPassword } from "./server.js";

/**
 * Returns a browser profile, and the list of its console errors and outside requests.
 * @param {import("node:test").TestContext} t
 * @param {string} url
 */
export async function startBrowser(t, url) {
  const browser = await chromium.launch({ executablePath: findChromium() });
  t.after(() => browser.close());
  const context = await browser.newContext({ baseURL: url, locale: "en-US" });

  /** @type {string[]} */
  const problems = [];
  context.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  context.on("dialog", (dialog) => dialog.accept(dialog.defaultValue()));
  context.on("weberror", (error) => problems.push(error.error().message));
  await context.route(
    (target) => target.origin !== url,
    (route) => {
      problems.push(`Asked for ${route.request().url()}; was the binary built after \`make web\`?`);
      return route.abort();
    },
  );
  return { context, problems };
}

function findChromium() {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const found = ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find(existsSync);
  return found ?? assert.fail("Install Chromium: there is none on PATH.");
}

/** One browser tab that shows the playground. */
export class Tab {
  /** @param {import("playwright-core").Page} page */
  constructor(page) {
    this.page = page;
  }

  /** @param {Awaited<ReturnType<typeof startBrowser>>} browser */
  static async open({ context, problems }) {
    const page = await context.newPage();
    await page.goto("/playground");
    assert.deepEqual(problems, []);
    return new Tab(page);
  }

  /** The copy starts with this tab's sessionStorage, as with the browser's Duplicate command. */
  async duplicate() {
    const [copy] = await Promise.all([this.page.waitForEvent("popup"), this.page.evaluate("void open(location.href)")]);
    return new Tab(copy);
  }

  /** @param {string} nickname */
  async submitSignIn(nickname, password = demoPassword) {
    await this.page.getByLabel("Nickname").fill(nickname);
    await this.page.getByLabel("Password").fill(password);
    await this.page.getByRole("button", { name: "Sign in" }).click();
  }

  /** @param {string} nickname */
  async signIn(nickname) {
    await this.submitSignIn(nickname);
    await this.page.getByText("Signed in as").waitFor();
    await this.page.locator(`#editor[data-role="${nickname}"]`).waitFor(); // The demo's accounts are named after their roles.
  }

  async signOut() {
    await this.page.getByRole("button", { name: "Sign out" }).click();
    await this.page.getByLabel("Nickname").waitFor();
  }

  /**
   * Runs a ready operation, and returns its first result.
   * @param {string} name
   */
  async run(name) {
    await this.page.getByRole("button", { name, exact: true }).click();
    // GraphiQL notes the operation's name a moment after the text changes.
    const editor = await this.page.locator(".graphiql-query-editor .CodeMirror").elementHandle();
    await this.page.waitForFunction((/** @type {any} */ [{ CodeMirror }, name]) => CodeMirror.operationName === name, [editor, name]);
    await this.page.getByRole("button", { name: "Execute query" }).click();
    return this.result();
  }

  /**
   * Waits until the result pane holds something that passes the check.
   * @param {(result: any) => unknown} [check]
   * @returns {Promise<any>}
   */
  async result(check = () => true) {
    const pane = this.page.locator(".result-window .CodeMirror");
    for (const deadline = Date.now() + 15_000; ; await sleep(50)) {
      const text = await pane.evaluate((/** @type {any} */ editor) => editor.CodeMirror.getValue());
      if (text && check(JSON.parse(text))) return JSON.parse(text);
      assert.ok(Date.now() < deadline, `The result never came. The pane holds: ${text}`);
    }
  }
}
