// Starts the playground.

import { messageOf } from "./http.js";
import { element } from "./page.js";
import * as session from "./session.js";
import { startSignInBox } from "./sign-in.js";
import { subscribe } from "./subscribe.js";
import { definitionOf, findMissing } from "./variables.js";

/** @type {Record<"operations" | "lookups", import("./variables.js").NamedQuery[]>} */
const { operations, lookups } = JSON.parse(element("documents", HTMLScriptElement).text);

/**
 * @param {import("./http.js").Operation} operation
 * @param {{headers?: Record<string, string>}} [options]
 */
async function fetcher(operation, { headers } = {}) {
  try {
    showFilled({});
    const found = await findMissing(operation, lookups);
    showFilled(found);
    const ready = { ...operation, variables: { ...operation.variables, ...found } };
    return definitionOf(ready)?.operation === "subscription"
      ? subscribe(ready, headers)
      : await session.send(ready, headers);
  } catch (error) {
    return { errors: [{ message: messageOf(error) }] }; // GraphiQL would show a thrown error's stack.
  }
}

/** @param {Record<string, string>} variables */
function showFilled(variables) {
  const values = Object.entries(variables).map(([name, value]) => `$${name} = "${value}"`);
  element("filled", HTMLElement).textContent = values.length
    ? `Filled in for you 已自动填入: ${values.join(", ")}`
    : "Required ids are looked up when you run an operation, unless you give them under Variables. " +
      "运行时会自动查找所需的 id，也可以在 Variables 中自行填写。";
}

function startEditor() {
  // Without a stored query, GraphiQL adds an empty tab on the first reload.
  if (!sessionStorage.getItem("graphiql:tabState")) sessionStorage.setItem("graphiql:query", operations[0].query);

  ReactDOM.createRoot(element("editor", HTMLElement)).render(
    React.createElement(GraphiQL, {
      fetcher,
      defaultTabs: operations.map(({ query }) => ({ query })),
      defaultQuery: "# Ctrl+Space suggests fields. Ctrl+空格 可提示字段。\n",
      onEditQuery: () => showFilled({}),
      // Each browser tab keeps its own edits, and a new one starts from the ready operations.
      storage: sessionStorage,
    }),
  );
}

// When a library did not load, the page's own advice stays on the screen.
if (["React", "ReactDOM", "GraphiQL", "graphqlWs"].every((name) => name in window)) {
  startSignInBox();
  session.renew(); // A session from before a reload needs its timer again.
  showFilled({});
  startEditor();
}
