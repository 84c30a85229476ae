// How a kernel would run, worked out with no context. It is for `downlevel check`, and no page downloads it.
import type { CompileOptions, Explanation } from '../../core/backend.js';
import { locate } from '../../ir/source-errors.js';
import { statementsIn } from '../../ir/flat/statements.js';
import type { Program } from '../../ir/nodes.js';
import type { Abilities } from './device/abilities.js';
import { rehearse, type Journal } from './explain.js';
import { explainOverlays } from './halves.js';
import { withParts } from './needs.js';
import type { AtomicPlan } from './plan/jobs.js';
import { compileVariant } from './variant.js';

const ORDINARY_PHONE: Abilities = {
  maxTextureSize: 4096,
  maxAttachments: 4,
  textureUnits: 16,
  floatTargets: true,
  points: true,
  loopCap: Infinity,
};

function methodOf(plan: AtomicPlan): string {
  if (plan.results?.isTicket) return 'is an append, which takes a scan';
  if (plan.wordCount === 1) return `has one address, which takes a ${plan.wantsResults ? 'scan' : 'reduction'}`;
  return plan.wantsResults
    ? 'has many addresses and its result is used, which takes a sort unless the dispatch is small'
    : 'has many addresses, which takes gathers if they are few and a sort if not';
}

function describeAtomics({ phases, variant }: Journal, source: string): string[] {
  const everyUpdate = statementsIn(variant.planner.kernel.body).filter((statement) => statement.op === 'update');
  return [...phases.values()].flatMap(({ atomics }) =>
    atomics.map((plan) => {
      const { memory, operation, wantsResults } = plan;
      const updates = everyUpdate.filter((update) => update.memory === memory);
      const alike = updates.filter((update) => update.operation === operation);
      const [update] = [...alike.filter(({ results }) => !!results.length === wantsResults), ...alike, ...updates];
      const place = update ? ` (line ${locate(source, update.span.start).line})` : '';
      return `The atomic on '${memory.global!.name}'${place} ${methodOf(plan)}.`;
    }),
  );
}

export async function preview(program: Program, options: CompileOptions): Promise<Explanation> {
  const settings = { ...options, program, abilities: ORDINARY_PHONE };
  const journal = await withParts(program, () => rehearse(compileVariant(settings)));
  const { passes, notes } = explainOverlays(program, journal.explain());
  // The first note says only that this is a rehearsal.
  return { passes, notes: [...notes.slice(1), ...new Set(describeAtomics(journal, program.source))] };
}
