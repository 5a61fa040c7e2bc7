import assert from "node:assert/strict";
import { test } from "node:test";
import { auditServer } from "graphql-http";
import { startServer } from "./support/server.js";

test("the graphql-http audit finds no error or warning", async (t) => {
  const results = await auditServer({ url: `${await startServer(t)}/graphql` });

  const failures = [];
  for (const result of results) {
    if (result.status === "ok") continue;
    const finding = `${result.status}: ${result.name}: ${result.reason}`;
    if (result.status === "notice") t.diagnostic(finding);
    else failures.push(finding);
  }
  assert.ok(results.length > 0);
  assert.deepEqual(failures, []);
});
