// Checks the TypeScript snippets as a user's strict `tsc` would.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { writeDeclaration } from '../../../src/embed/plugin/declarations.js';
import { reflect } from '../../../src/embed/plugin/reflect.js';
import { inRoot } from './pages.mjs';

/** React is not installed here. This is as much of its types as the docs use. */
const REACT = `export interface HTMLAttributes<Element> { id?: string; ref?: Element }
export namespace JSX { interface IntrinsicElements {} }`;

/** Gives the errors as text. The programs' `.wgsl` files are in `folder`. */
export function typeErrorsIn(folder, programs) {
  const files = programs.map(({ name, source }) => {
    for (const [, shader] of source.matchAll(/from '(.*\.wgsl)'/g)) {
      writeDeclaration(join(folder, shader), reflect(readFileSync(join(folder, shader), 'utf8')));
    }
    writeFileSync(join(folder, `${name}.typed.ts`), source);
    return join(folder, `${name}.typed.ts`);
  });
  writeFileSync(join(folder, 'react.d.ts'), REACT);
  const { compilerOptions } = ts.readConfigFile(inRoot('tsconfig.json'), ts.sys.readFile).config;
  const { options } = ts.convertCompilerOptionsFromJson(compilerOptions, inRoot());
  const paths = Object.fromEntries(Object.entries(options.paths).map(([name, [path]]) => [name, [inRoot(path)]]));
  const program = ts.createProgram(files, { ...options, paths: { ...paths, react: [join(folder, 'react.d.ts')] } });
  const errors = files.flatMap((file) => program.getSemanticDiagnostics(program.getSourceFile(file)));
  return ts.formatDiagnostics(errors, ts.createCompilerHost(options));
}
