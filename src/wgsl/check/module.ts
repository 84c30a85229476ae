// Checks a module's declarations in the order of their dependencies, and gathers what one entry point uses.
import type { Func, Global, Program, Triple } from '../../ir/nodes.js';
import { checkGrowth } from '../analysis/growth.js';
import { fail, failArgument, Fault, IS_WHOLE, type Wording } from '../fault.js';
import { createBudget } from '../limits.js';
import type { GetPart } from '../parts.js';
import { attributeOf, type Declaration, type Module } from '../syntax/tree.js';
import { Context, OVERRIDE, RUNTIME, type Meaning } from './context.js';
import { dependencyOrder, indexByName, type Names } from './dependencies.js';
import { declareFunction } from './functions.js';
import type { Constants } from './overrides.js';
import { declareStruct } from './structs.js';
import { resolveType } from './type-names.js';
import { declareGlobal, declareValue } from './variables.js';

export interface CompileOptions {
  /** Needed only if the module has several compute entry points. */
  readonly entryPoint?: string;
  /** Values for `override` declarations, by name or by `@id`. */
  readonly constants?: Constants;
}

function isCompute(declaration: Declaration): boolean {
  return !!attributeOf(declaration, 'compute');
}

function isRender(declaration: Declaration): boolean {
  return !isCompute(declaration) && !!(attributeOf(declaration, 'vertex') ?? attributeOf(declaration, 'fragment'));
}

/** What to check, in order: all but what only a render stage uses. The caller may set any override, so those stay. */
function checkingOrder(declarations: readonly Declaration[], names: Names): Set<Declaration> {
  const rendered = dependencyOrder(declarations.filter(isRender), names);
  return dependencyOrder(
    declarations.filter((each) => !rendered.has(each) || each.kind === 'override'),
    names,
  );
}

function whyNoEntryPoint(entries: readonly Declaration[], wanted: string | undefined): Wording {
  const names = entries.map(({ name }) => `'${name}'`).join(', ');
  const none = `the module has no compute entry point${wanted === undefined ? '' : ` named '${wanted}'`}`;
  if (!names) return none;
  return wanted === undefined ? `set 'entryPoint' to one of ${names}` : `${none}; it has ${names}`;
}

function globalsAmong(context: Context, declarations: Iterable<Declaration>): Global[] {
  const globals: Global[] = [];
  for (const declaration of declarations) {
    const meaning = context.meanings.get(declaration);
    if (declaration.kind === 'var' && meaning && 'operand' in meaning) globals.push(meaning.operand.node as Global);
  }
  return globals.sort((a, b) => a.span.start - b.span.start);
}

/** Two variables may share a group and binding only if no entry point uses both. */
function checkSlots(context: Context, entry: Declaration): void {
  const used = dependencyOrder([entry], context.declarations);
  for (const { references } of used) context.spend(references.length, entry.span);
  const owners = new Map<string, string>();
  for (const { slot, name, span } of globalsAmong(context, used)) {
    if (!slot) continue;
    const key = `${slot.group} ${slot.binding}`;
    if (owners.has(key)) {
      fail(
        `'${entry.name}' uses both '${owners.get(key)}' and '${name}' at @group(${slot.group}) @binding(${slot.binding})`,
        span,
      );
    }
    owners.set(key, name);
  }
}

export function checkModule(
  source: string,
  { extensions, declarations }: Module,
  options: CompileOptions,
  part: GetPart,
): Program {
  const { entryPoint } = options;
  const constants = options.constants ?? {};
  const names = indexByName(declarations);
  const order = checkingOrder(declarations, names);
  const entries = declarations.filter(isCompute);
  const candidates = entries.filter(({ name }) => entryPoint === undefined || name === entryPoint);
  const chosen = candidates.length === 1 ? candidates[0] : undefined;
  const used = dependencyOrder(chosen ? [chosen] : [], names);

  const context = new Context(extensions, names, createBudget(source), part);
  const hasOverrides = Object.keys(constants).length > 0 || declarations.some(({ kind }) => kind === 'override');
  const overrides = hasOverrides ? new (part('Overrides'))(constants) : undefined;
  const functions = new Map<Declaration, { func: Func; workgroupSize?: Triple }>();

  function declare(declaration: Declaration): Meaning | undefined {
    switch (declaration.kind) {
      case 'const_assert':
        return void part('extras').checkAssertion(context, declaration);
      case 'alias':
        return { is: 'type', type: resolveType(context, declaration.type) };
      case 'struct':
        return { is: 'type', type: declareStruct(context, declaration) };
      case 'var':
        return { is: 'value', operand: declareGlobal(context, declaration) };
      case 'override':
        return { is: 'value', operand: overrides!.declare(context, declaration, used.has(declaration)) };
      case 'fn': {
        if (IS_WHOLE && isRender(declaration))
          fail(`'${declaration.name}' is an entry point, which cannot be called`, declaration.span);
        const lowered = declareFunction(context, declaration);
        functions.set(declaration, lowered);
        return {
          is: 'function',
          func: lowered.func,
          mustUse: !!attributeOf(declaration, 'must_use'),
          isEntry: isCompute(declaration),
        };
      }
      default:
        return { is: 'value', operand: declareValue(context, declaration) };
    }
  }

  /** Keeps, as the meaning, a fault that counts only if a compute entry point uses the declaration. */
  function declareOrDefer(declaration: Declaration): Meaning | Fault | undefined {
    context.obstacle = undefined;
    try {
      const meaning = declare(declaration);
      return context.obstacle ?? meaning;
    } catch (error) {
      if (error instanceof Fault && error.onlyIfUsed) return context.obstacle ?? error;
      throw error;
    }
  }

  for (const declaration of order) {
    context.block = [];
    context.evaluatesBefore = used.has(declaration) && overrides?.areKnown ? RUNTIME : OVERRIDE;
    const meaning = IS_WHOLE ? declareOrDefer(declaration) : declare(declaration);
    if (meaning) context.meanings.set(declaration, meaning);
  }

  const lowered = [...functions.values()].map(({ func }) => func);
  if (context.passesPointer) part('checkAliasing')(lowered, context.spend);
  if (context.hasBarrier && !part('barriers').isPlainlyUniform(lowered))
    part('checkUniformity')(lowered, context.spend);
  for (const entry of entries) {
    const meaning = IS_WHOLE && context.meanings.get(entry);
    if (IS_WHOLE && meaning instanceof Fault && (entry === chosen || meaning.code === 'compile')) throw meaning;
    checkSlots(context, entry);
  }
  if (!chosen) failArgument(whyNoEntryPoint(entries, entryPoint));
  overrides?.finish(names);

  const { func: entry, workgroupSize } = functions.get(chosen)!;
  const callees = [...used].flatMap((each) => (each !== chosen && functions.get(each)?.func) || []);
  checkGrowth([...callees, entry]);
  return {
    source,
    entry,
    workgroupSize: workgroupSize!,
    functions: callees,
    globals: globalsAmong(context, used),
    unusedBindings: declarations
      .filter((each) => !used.has(each) && attributeOf(each, 'group'))
      .map(({ name }) => name),
    enablesHalves: extensions.includes('f16'),
  };
}
