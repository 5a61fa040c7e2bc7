// A demo behind a port that stays open while the server is replaced, as behind a load balancer.

import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { startServer } from "./server.js";

/** @param {import("node:test").TestContext} t */
export async function startRestartableServer(t) {
  const dataDir = await mkdtemp(join(tmpdir(), "pethome-e2e-"));
  /** @type {Promise<string>} */
  let upstream;
  const front = createServer(async (socket) => {
    socket.on("error", () => socket.destroy());
    const { hostname, port } = new URL(await upstream);
    pipeline(socket, connect(Number(port), hostname), socket, () => socket.destroy());
  }).listen(0, "127.0.0.1");
  await once(front, "listening");
  const url = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (front.address()).port}`;

  /** @type {() => Promise<void>} */
  let kill;
  const lifetime = /** @type {any} */ ({ after: (/** @type {typeof kill} */ stop) => (kill = stop) });
  const start = () => startServer(lifetime, { PETHOME_DATA_DIR: dataDir, PETHOME_PUBLIC_URL: url });
  t.after(async () => {
    front.close();
    await kill();
    await rm(dataDir, { recursive: true });
  });
  await (upstream = start());

  /**
   * Kills the server and starts another. `meanwhile` gets its address before any browser can reach it.
   * @param {(direct: string) => Promise<unknown>} meanwhile
   */
  function restart(meanwhile) {
    return (upstream = kill()
      .then(start)
      .then((direct) => meanwhile(direct).then(() => direct)));
  }
  return { url, restart };
}
