import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

// The language is held to Safari 15 by tsconfig's `lib`, which does not cover the DOM.
const TOO_NEW = {
  selector: "MemberExpression[property.name=/^(inert|aria[A-Z].*)$/]",
  message: "Safari 15 or Firefox 115 lacks this property. Use the attribute.",
};

export default defineConfig(js.configs.recommended, typescript.configs.strict, {
  rules: { "no-restricted-syntax": ["error", TOO_NEW] },
});
