// `downlevel types`
import { writeDeclaration } from '../../embed/plugin/declarations.js';
import { reflect } from '../../embed/plugin/reflect.js';
import { DownlevelError } from '../../ir/errors.js';
import type { Arguments } from '../arguments.js';
import type { Command, Outcome } from '../command.js';
import { expandFolders, readSource, STANDARD_INPUT } from '../sources.js';

async function run({ operands }: Arguments): Promise<Outcome> {
  if (!operands.length || operands.includes(STANDARD_INPUT)) throw new Error('types needs a .wgsl file or a folder');
  const written: string[] = [];
  const errors: string[] = [];
  let status: Outcome['status'] = 0;
  for (const file of expandFolders(operands)) {
    try {
      written.push(writeDeclaration(file, reflect(await readSource(file))));
    } catch (error) {
      const isInSource = error instanceof DownlevelError;
      errors.push(`${file}:${isInSource && error.line ? '' : ' '}${(error as Error).message}`);
      status = isInSource && status < 2 ? 1 : 2;
    }
  }
  return { status, text: [...written, ...errors].join('\n'), data: { written, errors } };
}

export const types: Command = {
  name: 'types',
  operands: 'FILES',
  summary: "Write each .wgsl file's TypeScript declaration, as the bundler plugin does.",
  options: {},
  run,
};
