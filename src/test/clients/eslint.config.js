import typescript from "typescript-eslint";

export default [
  { ignores: ["out", "schema.ts", "eslint.config.js"] },
  ...typescript.configs.recommendedTypeChecked,
  { languageOptions: { parserOptions: { projectService: true } } },
];
