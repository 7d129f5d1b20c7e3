import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["page/generated", "test-results"] },
  js.configs.recommended,
  {
    languageOptions: { globals: { ...globals.browser, WORKER_ADDRESS: "readonly" } },
    rules: { eqeqeq: ["error", "smart"], "prefer-const": "error" },
  },
  {
    files: ["page/**"],
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector: "MemberExpression[property.name=/^aria[A-Z]/]",
          message: "Firefox before 119 lacks this: set the attribute.",
        },
      ],
    },
  },
  { ignores: ["page/**"], languageOptions: { globals: globals.node } },
];
