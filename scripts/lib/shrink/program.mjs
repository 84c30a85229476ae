import { join } from 'node:path';
import ts from 'typescript';
import { root } from '../paths.mjs';

/** The compiler's view of the package's source. */
export function createProgram() {
  const host = {
    ...ts.sys,
    onUnRecoverableConfigFileDiagnostic: ({ messageText }) => {
      throw new Error(messageText);
    },
  };
  const { fileNames, options } = ts.getParsedCommandLineOfConfigFile(join(root, 'tsconfig.build.json'), {}, host);
  return ts.createProgram(fileNames, options);
}
