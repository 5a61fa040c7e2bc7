// Ids differ in every database, so the ready operations leave theirs to be looked up as they run.
// A variable is filled from the file of its name in lookups/: the first id in that query's answer.

import { dataOf } from "./http.js";
import { send } from "./session.js";

/**
 * @typedef {import("./http.js").Operation} Operation
 * @typedef {{name: string, query: string}} NamedQuery
 */

/**
 * Returns the part of the document that will run, or nothing if the server has to explain why not.
 * @param {Operation} operation
 */
export function definitionOf({ query, operationName }) {
  try {
    return GraphiQL.GraphQL.getOperationAST(GraphiQL.GraphQL.parse(query), operationName);
  } catch {
    return undefined;
  }
}

/**
 * Finds values for the required variables that the operation lacks. Given ones always win.
 * @param {Operation} operation
 * @param {NamedQuery[]} lookups
 * @returns {Promise<Record<string, string>>}
 */
export async function findMissing(operation, lookups) {
  /** @type {Record<string, string>} */
  const found = {};
  for (const { variable, type, defaultValue } of definitionOf(operation)?.variableDefinitions ?? []) {
    const name = variable.name.value;
    if (type.kind !== "NonNullType" || defaultValue || name in (operation.variables ?? {})) continue;

    const lookup = lookups.find((lookup) => lookup.name === name);
    if (lookup) found[name] = await lookUp(lookup, lookups);
    else if (name === "idempotencyKey") found[name] = crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
  }
  return found;
}

/**
 * @param {NamedQuery} lookup
 * @param {NamedQuery[]} lookups
 */
async function lookUp({ name, query }, lookups) {
  const variables = await findMissing({ query }, lookups);
  const id = firstId(dataOf(await send({ query, variables })));
  if (!id) {
    throw new Error(
      `Found nothing for $${name}. Follow the comment above the operation, or give a value under Variables. ` +
        `未找到 $${name} 的值：请按操作上方的注释来做，或在 Variables 中填写。`,
    );
  }
  return id;
}

/**
 * @param {any} value
 * @returns {string | undefined}
 */
function firstId(value) {
  if (!value || typeof value !== "object") return undefined;
  return value.id ?? Object.values(value).map(firstId).find(Boolean);
}
