import react from "@vitejs/plugin-react";
import { readFileSync } from "node:fs";
import { defineConfig } from "vite";
import { compress, limitFirstPage } from "./vite.plugins.ts";

const target = process.env.PETHOME_URL ?? "http://127.0.0.1:8080";
const policy = readFileSync("../app.csp", "utf8").replace("PUBLIC_ORIGIN", target).trim().replaceAll("\n", "; ");

export default defineConfig({
  plugins: [react(), compress(), limitFirstPage(200_000)],
  build: { outDir: "../dist/app", emptyOutDir: true, assetsInlineLimit: 0, reportCompressedSize: false },
  server: { proxy: { "/graphql": { target, ws: true }, "/media": target, "/sandbox": target, "/sheets": target } },
  preview: { headers: { "Content-Security-Policy": policy } },
});
