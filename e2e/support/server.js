// Runs the binary named by PETHOME_BIN as a fresh demo.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";

export const demoPassword = "pethome-demo";

/**
 * Returns the server's base URL, and stops the server when the test ends.
 * @param {import("node:test").TestContext} t
 * @param {Record<string, string>} [settings]
 */
export async function startServer(t, settings = {}) {
  const binary = process.env.PETHOME_BIN;
  if (!binary) throw new Error("Run `make web build`, then set PETHOME_BIN to the binary's path.");

  const address = `127.0.0.1:${await freePort()}`;
  const dataDir = await mkdtemp(join(tmpdir(), "pethome-e2e-"));
  // The developer's own settings could point at a database that matters.
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("PETHOME_"));
  const server = spawn(binary, ["--demo"], {
    env: { ...Object.fromEntries(inherited), PETHOME_ADDR: address, PETHOME_DATA_DIR: dataDir, ...settings },
  });
  let output = "";
  for (const stream of [server.stdout, server.stderr]) stream.on("data", (text) => (output += text));
  server.on("error", (error) => (output += error.message));
  const closed = new Promise((resolve) => server.on("close", resolve));
  t.after(async () => {
    server.kill("SIGKILL");
    await closed;
    await rm(dataDir, { recursive: true });
  });

  const url = `http://${address}`;
  const deadline = Date.now() + 60_000;
  while (!(await isReady(url))) {
    if (server.exitCode !== null || Date.now() > deadline) throw new Error(`The server did not start:\n${output}`);
    await sleep(100);
  }
  return url;
}

/** @param {string} url */
function isReady(url) {
  return fetch(`${url}/readyz`, { signal: AbortSignal.timeout(5_000) }).then(
    (response) => response.ok,
    () => false,
  );
}

async function freePort() {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (listener.address());
  await once(listener.close(), "close");
  return port;
}
