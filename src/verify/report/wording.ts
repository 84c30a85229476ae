import type { KernelSummary } from './types.js';

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? one : many}`;
}

/** Says how much was checked, such as "3 of 120 dispatches, 12% of their workgroups, 4,096 values checked". */
export function describeCoverage(kernels: readonly KernelSummary[]): string {
  const total = (of: (kernel: KernelSummary) => number): number => kernels.reduce((sum, each) => sum + of(each), 0);
  const dispatches = total((kernel) => kernel.dispatches);
  const skipped = total((kernel) => kernel.skipped);
  const inconclusive = total((kernel) => kernel.inconclusive);
  const percent = (100 * total((kernel) => kernel.sampled * kernel.dispatches)) / dispatches;
  const values = counted(
    total((kernel) => kernel.checked),
    'value',
  );
  return [
    `${skipped ? `${dispatches.toLocaleString('en')} of ` : ''}${counted(dispatches + skipped, 'dispatch', 'dispatches')}`,
    percent < 100 && `${Math.min(99, Number(percent.toPrecision(2)))}% of the workgroups`,
    `${values} checked`,
    inconclusive && `${inconclusive.toLocaleString('en')} inconclusive`,
  ]
    .filter(Boolean)
    .join(', ');
}

export function indent(text: string, spaces: number): string {
  return text.replace(/^(?=.)/gm, ' '.repeat(spaces));
}
