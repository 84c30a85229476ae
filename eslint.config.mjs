import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';
import { oneWayImports } from './scripts/lib/import-rule.mjs';

export default defineConfig(
  globalIgnores(['dist/', 'build/']),
  js.configs.recommended,
  { rules: { eqeqeq: ['error', 'smart'], 'prefer-const': 'error' } },
  {
    files: ['**/*.ts'],
    extends: [typescript.configs.recommended],
    rules: { '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }] },
  },
  {
    files: ['src/**/*.ts', 'demo/**/*.ts'],
    plugins: { downlevel: { rules: { 'one-way-imports': oneWayImports } } },
    rules: {
      'downlevel/one-way-imports': 'error',
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      // A strict Content-Security-Policy blocks these.
      'no-eval': 'error',
      'no-new-func': 'error',
      // An error's `cause` is newer than tsconfig.json's `lib`.
      'preserve-caught-error': 'off',
      // Safari on iOS 15.0 lacks these, and tsconfig.json's `lib` does not rule them out.
      'no-restricted-globals': ['error', 'structuredClone', 'requestIdleCallback', 'reportError'],
      'no-restricted-syntax': [
        'error',
        { selector: 'Literal[regex.pattern=/\\(\\?<[=!]/]', message: 'iOS 15 has no lookbehind.' },
      ],
    },
  },
  {
    files: ['**/*.mjs', '**/*.cjs'],
    languageOptions: { globals: globals.node },
    rules: { 'no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }] },
  },
  { files: ['test/**', 'bench/**', 'scripts/**', 'examples/**'], languageOptions: { globals: globals.browser } },
  { files: ['test/**'], languageOptions: { globals: globals.mocha } },
);
