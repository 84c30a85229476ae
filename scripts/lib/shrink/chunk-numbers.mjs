// Numbers the chunks, since a number is a shorter link than a name. `chunks/contents.json` says which is which.
import { pathFrom, root } from '../paths.mjs';
import { obtain } from './obtain.mjs';

/** The module that a chunk is there for, or else the name that it was given. */
function describe({ name, facadeModuleId, moduleIds }) {
  const id = facadeModuleId ?? moduleIds.findLast((each) => each.includes(`/${name.replace(/\.ts_.*/, '')}.ts`));
  return id ? pathFrom(root, id).replace(/\?.*/, '') : name;
}

/** `folder` is that of this build's chunks. */
export function chunkNumbers(folder) {
  const numbers = new Map();
  const chunkFileNames = ({ name, moduleIds }) =>
    `${folder}/${obtain(numbers, [name, ...moduleIds].join(), () => numbers.size)}.js`;
  return {
    name: 'chunk-numbers',
    outputOptions: (options) => ({ ...options, chunkFileNames }),
    generateBundle(_, bundle) {
      const chunks = Object.values(bundle).filter(({ type }) => type === 'chunk');
      const contents = Object.fromEntries(chunks.map((chunk) => [chunk.fileName, describe(chunk)]));
      this.emitFile({ type: 'asset', fileName: 'chunks/contents.json', source: JSON.stringify(contents, null, 2) });
    },
  };
}
