// Starts the playground.

import { messageOf } from "./http.js";
import { showLinks } from "./links.js";
import { element } from "./page.js";
import { currentRole, foldersOf, storageFor } from "./roles.js";
import * as session from "./session.js";
import { startSignInBox } from "./sign-in.js";
import { subscribe } from "./subscribe.js";
import { offerUpload } from "./upload.js";
import { definitionOf, findMissing } from "./variables.js";

/** @type {Record<string, import("./variables.js").NamedQuery[]>} */
const documents = JSON.parse(element("documents", HTMLScriptElement).text);

/**
 * @param {import("./http.js").Operation} operation
 * @param {{headers?: Record<string, string>}} [options]
 */
async function fetcher(operation, { headers } = {}) {
  try {
    if (operation.operationName === "IntrospectionQuery") return await session.send(operation, headers);
    showFilled({});
    showLinks(null);
    const found = await findMissing(operation, documents.lookups);
    showFilled(found);
    const ready = { ...operation, variables: { ...operation.variables, ...found } };
    if (definitionOf(ready)?.operation === "subscription") return subscribe(ready, headers);
    const result = await session.send(ready, headers);
    showLinks(result.data);
    return result;
  } catch (error) {
    return { errors: [{ message: messageOf(error) }] }; // GraphiQL would show a thrown error's stack.
  }
}

/** @param {Record<string, string | File>} variables */
function showFilled(variables) {
  const values = Object.entries(variables).map(
    ([name, value]) => `$${name} = "${value instanceof File ? value.name : value}"`,
  );
  element("filled", HTMLElement).textContent = values.length
    ? `Filled in for you 已自动填入: ${values.join(", ")}`
    : "Required ids are looked up when you run an operation, unless you give them under Variables. " +
      "运行时会自动查找所需的 id，也可以在 Variables 中自行填写。";
}

const editor = element("editor", HTMLElement);
/** @type {string | undefined} */
let shownFor;

/** Follows whoever signs in. When a session ends, the editor stays, with whatever it was showing. */
async function showTabs() {
  const person = session.currentUser()?.id ?? "";
  if (person === shownFor) return;
  shownFor = person;
  const role = await currentRole().catch(() => {
    shownFor = undefined; // The session's next renewal tries again.
    return undefined;
  });
  if (!editor.dataset.role) startEditor(role ?? "guest");
  // GraphiQL keeps its first storage for as long as the page lives.
  else if (role && role !== editor.dataset.role) location.reload();
}

/** @param {keyof typeof foldersOf} role */
function startEditor(role) {
  const operations = foldersOf[role].flatMap((folder) => documents[folder]);
  const storage = storageFor(role);
  // Without a stored query, GraphiQL adds an empty tab on the first reload.
  if (!storage.getItem("graphiql:tabState")) storage.setItem("graphiql:query", operations[0].query);

  ReactDOM.createRoot(editor).render(
    React.createElement(GraphiQL, {
      fetcher,
      defaultTabs: operations.map(({ query }) => ({ query })),
      defaultQuery: "# Ctrl+Space suggests fields. Ctrl+空格 可提示字段。\n",
      onEditQuery: (/** @type {string} */ query) => {
        showFilled({});
        offerUpload(query);
      },
      storage,
    }),
  );
  offerUpload(storage.getItem("graphiql:query"));
  editor.dataset.role = role;
}

// When a library did not load, the page's own advice stays on the screen.
if (["React", "ReactDOM", "GraphiQL", "graphqlWs"].every((name) => name in window)) {
  startSignInBox();
  session.renew(); // A session from before a reload needs its timer again.
  showFilled({});
  session.events.addEventListener("change", showTabs);
  showTabs();
}
