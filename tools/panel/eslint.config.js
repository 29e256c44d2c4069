// Run from the repository's root, so that the tests are in reach: see `npm run lint`.
import js from "@eslint/js";
import globals from "globals";

const markupSinks = ["innerHTML", "outerHTML", "insertAdjacentHTML", "srcdoc"];

/** @type {import("eslint").Linter.Config[]} */
export default [
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...markupSinks.map((property) => ({ property, message: "Names must stay text." })),
      ],
    },
  },
  { files: ["tools/panel/page/**"], languageOptions: { globals: globals.browser } },
  { files: ["tests/tools/panel/**"], languageOptions: { globals: globals.node } },
];
