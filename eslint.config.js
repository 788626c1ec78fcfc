import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".cache", ".venv", "dist", "test-results"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: ["error", "smart"], "no-var": "error", "prefer-const": "error" },
  },
  {
    files: ["*.config.js", "benchmarks/**", "buildtools/**", "tests/**"],
    languageOptions: { globals: globals.node },
  },
];
