import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import type { Plugin } from "vite";

const gzip = (content: string | Uint8Array) => gzipSync(content, { level: 9 });

/** Writes a .gz beside each asset, so that the server never compresses. */
export function compress(): Plugin {
  return {
    name: "compress",
    writeBundle({ dir = "" }, bundle) {
      for (const file of Object.values(bundle)) {
        if (!file.fileName.startsWith("assets/")) continue;
        writeFileSync(join(dir, `${file.fileName}.gz`), gzip(file.type === "chunk" ? file.code : file.source));
      }
    },
  };
}

/** Fails the build when the entry and its imports, which hold the shop's first page, outgrow `limit` bytes of gzip. */
export function limitFirstPage(limit: number): Plugin {
  return {
    name: "limit-first-page",
    writeBundle(_, bundle) {
      const chunks = Object.values(bundle).filter((file) => file.type === "chunk");
      const loaded = new Set(chunks.filter((chunk) => chunk.isEntry));
      let size = 0;
      for (const chunk of loaded) {
        size += gzip(chunk.code).length;
        for (const other of chunks) if (chunk.imports.includes(other.fileName)) loaded.add(other);
      }
      const report = `The first page loads ${size} bytes of compressed script, and may load ${limit}.`;
      if (size > limit) this.error(report);
      this.info(report);
    },
  };
}
