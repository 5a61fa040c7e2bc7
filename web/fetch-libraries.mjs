// Copies the files pinned in libraries.json from npm to playground/lib, where go:embed finds them.
// To upgrade one, change its version there; the refusal then gives the new hash.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** @typedef {{package: string, file: string, integrity: string}} Pin */

/** @type {Pin[]} */
const pins = JSON.parse(readFileSync(new URL("libraries.json", import.meta.url), "utf8"));
const target = fileURLToPath(new URL("playground/lib", import.meta.url));

/** @param {string} path */
function integrityOf(path) {
  return "sha384-" + createHash("sha384").update(readFileSync(path)).digest("base64");
}

/** @param {Pin} pin */
function isInPlace(pin) {
  const path = join(target, pin.package, pin.file);
  return existsSync(path) && integrityOf(path) === pin.integrity;
}

/**
 * Unpacks a package without its dependencies, and without running any of its scripts.
 * @param {string} name
 * @param {string} folder
 */
function unpack(name, folder) {
  mkdirSync(folder, { recursive: true });
  execFileSync("npm", ["pack", "--loglevel=error", name], { cwd: folder });
  execFileSync("tar", ["-xzf", readdirSync(folder)[0], "--strip-components=1"], { cwd: folder });
}

/** @param {string} scratch */
function fetchAll(scratch) {
  for (const pin of pins) {
    const folder = join(scratch, pin.package);
    if (!existsSync(folder)) unpack(pin.package, folder);
    const found = integrityOf(join(folder, pin.file));
    if (found !== pin.integrity) {
      throw new Error(`${pin.package}/${pin.file} has the hash ${found}, not the pinned one.`);
    }
  }
  // Only now, so that a failed download leaves what worked before.
  rmSync(target, { recursive: true, force: true });
  for (const pin of pins) {
    const licences = readdirSync(join(scratch, pin.package)).filter((name) => name.startsWith("LICENSE"));
    for (const file of [pin.file, ...licences]) {
      cpSync(join(scratch, pin.package, file), join(target, pin.package, file));
    }
  }
}

if (!pins.every(isInPlace)) {
  console.log("Fetching the playground's libraries from npm…");
  const scratch = mkdtempSync(join(tmpdir(), "pethome-web-"));
  try {
    fetchAll(scratch);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
