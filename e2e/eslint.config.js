// Paths are from the repository's root, where `npm run lint` starts ESLint.

import js from "@eslint/js";
import globals from "globals";

const libraries = { GraphiQL: "readonly", React: "readonly", ReactDOM: "readonly", graphqlWs: "readonly" };

export default [
  { ignores: ["web/playground/lib/", "web/app/", "web/dist/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["e2e/**/*.js", "web/*.mjs"], languageOptions: { globals: globals.nodeBuiltin } },
  {
    files: ["e2e/**/*.js"],
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector: "CallExpression[callee.property.name='waitForFunction']:not([arguments.0.type='ArrowFunctionExpression'])",
          message: "Pass a function. A string is evaluated at every poll, which the page's policy forbids after the first.",
        },
      ],
    },
  },
  {
    files: ["web/playground/*.js"],
    languageOptions: { globals: { ...globals.browser, ...libraries } },
    rules: {
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Use textContent, so that people's text stays text.",
        })),
      ],
    },
  },
];
