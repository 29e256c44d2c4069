// Run from the repository's root, so that the tests are in reach: see `npm run lint`.
import js from "@eslint/js";
import globals from "globals";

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
    },
    languageOptions: { globals: globals.browser },
  },
  { files: ["tests/web/**"], languageOptions: { globals: globals.node } },
];
