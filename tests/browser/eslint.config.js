import js from "@eslint/js";
import globals from "globals";

// Run from the repository's root.
export default [
  js.configs.recommended,
  { files: ["src/**/page/*.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
  { files: ["tests/browser/*.js", "benches/*.mjs"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
