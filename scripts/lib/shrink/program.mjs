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

/** Gives the compiler `texts`, a map from paths, in the place of those files. */
export function hostWith(texts, options) {
  const host = ts.createCompilerHost(options);
  host.readFile = (path) => texts.get(path) ?? ts.sys.readFile(path);
  return host;
}
