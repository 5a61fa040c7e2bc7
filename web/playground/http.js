// GraphQL over HTTP, knowing nothing of sessions.

export const endpoint = new URL("/graphql", location.href);

/**
 * @typedef {{query: string, variables?: Record<string, unknown>, operationName?: string}} Operation
 * @typedef {{message: string, extensions?: Record<string, unknown>}} Failure
 * @typedef {{data?: any, errors?: readonly Failure[]}} Result
 */

let clockOffset = 0;

/** The latest that the server's clock can show now. The browser's own may be minutes off. */
export const serverTime = () => Date.now() + clockOffset;

/**
 * @param {Operation} operation
 * @param {HeadersInit} [extraHeaders]
 * @returns {Promise<Result>}
 */
export async function post(operation, extraHeaders) {
  const headers = new Headers(extraHeaders);
  const form = multipart(operation);
  if (form) headers.set("GraphQL-Require-Preflight", "true");
  else headers.set("Content-Type", "application/json");
  if (!headers.has("Accept")) headers.set("Accept", "application/json");

  const response = await fetch(endpoint, { method: "POST", headers, body: form ?? JSON.stringify(operation) }).catch(() => {
    throw new Error("The server cannot be reached. 无法连接服务器。");
  });
  const date = response.headers.get("Date");
  if (date) clockOffset = Date.parse(date) + 1000 - Date.now(); // The header drops the milliseconds.
  return response.json().catch(() => {
    throw new Error(`The server answered HTTP ${response.status}. 服务器返回 HTTP ${response.status}。`);
  });
}

/**
 * Returns a GraphQL multipart request, if the operation has files among its variables.
 * @param {Operation} operation
 */
function multipart(operation) {
  const files = Object.entries(operation.variables ?? {}).filter(([, value]) => value instanceof File);
  if (!files.length) return undefined;

  const form = new FormData();
  form.set("operations", JSON.stringify(operation, (_, value) => (value instanceof File ? null : value)));
  form.set("map", JSON.stringify(Object.fromEntries(files.map(([name], i) => [i, [`variables.${name}`]]))));
  files.forEach(([, file], i) => form.set(String(i), /** @type {File} */ (file)));
  return form;
}

/**
 * Returns a result's data, or throws its first error.
 * @param {Result} result
 */
export function dataOf(result) {
  if (result.errors?.length) throw new Error(result.errors[0].message);
  return result.data;
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
