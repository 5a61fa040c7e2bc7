// Ids differ in every database, so the ready operations leave theirs to be looked up as they run.
// A variable is filled from the file of its name in lookups/: the first id in that query's answer.
// Dates come from the clock, a file from the upload control, and what only the person knows is asked for.

import { dataOf, serverTime } from "./http.js";
import { send } from "./session.js";
import { chosenFile } from "./upload.js";

/** @type {Record<string, number>} */
const hoursFromNow = { yearAgo: -8760, monthAgo: -720, today: 0, tomorrow: 24, inAnHour: 1, inADay: 24 };

/** @type {Record<string, string>} */
const questions = {
  pickupCode: "The buyer's pickup code 买家的取货码",
  pictureId: "The id from UploadPicture 上传图片得到的 id",
};

// These are about someone else's order or money, so a press of the button must not decide it unseen.
const toConfirm = ["orderToShipId", "refundRequestId", "adoptionId", "disputeId", "reviewId", "customerId"];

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
 * @returns {Promise<Record<string, string | File>>}
 */
export async function findMissing(operation, lookups) {
  /** @type {Record<string, string | File>} */
  const found = {};
  for (const { variable, type, defaultValue } of definitionOf(operation)?.variableDefinitions ?? []) {
    const name = variable.name.value;
    if (type.kind !== "NonNullType" || defaultValue || name in (operation.variables ?? {})) continue;

    const lookup = lookups.find((lookup) => lookup.name === name);
    const typeName = GraphiQL.GraphQL.print(type.type);
    if (typeName === "Upload") found[name] = await chosenFile();
    else if (lookup && toConfirm.includes(name)) found[name] = ask(`Act on this ${name}? 确认对此 ${name} 执行操作？`, await lookUp(lookup, lookups));
    else if (lookup) found[name] = await lookUp(lookup, lookups);
    else if (Object.hasOwn(hoursFromNow, name)) found[name] = timeIn(hoursFromNow[name], typeName);
    else if (Object.hasOwn(questions, name)) found[name] = ask(questions[name]);
    else if (name === "idempotencyKey") found[name] = crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
  }
  return found;
}

/**
 * A Date is the day in the browser's time zone.
 * @param {number} hours
 * @param {string} typeName
 */
function timeIn(hours, typeName) {
  const time = new Date(serverTime() + hours * 3_600_000);
  if (typeName !== "Date") return time.toISOString();
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

/**
 * @param {string} question
 * @param {string} [suggestion]
 */
function ask(question, suggestion) {
  const answer = prompt(question, suggestion)?.trim();
  if (!answer) throw new Error("Nothing was sent. 未发送任何请求。");
  return answer;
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
