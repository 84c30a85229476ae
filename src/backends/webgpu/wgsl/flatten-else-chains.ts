import { childBlocks, type Block, type If, type Instruction, type Program } from '../../../ir/nodes.js';
import { constant, rewriteProgram, U32 } from '../../../ir/passes/rewrite.js';

const LONG_CHAIN = 12;

function breaksOut(node: Instruction): boolean {
  return node.op === 'break' || (node.op === 'if' && childBlocks(node).some((block) => block.some(breaksOut)));
}

function lastOf(block: Block): Instruction | undefined {
  return block[block.length - 1];
}

/**
 * In the IR each `else if` nests one level deeper, and Tint allows about 60 levels. A long chain becomes a row of
 * `if`s that each break out of a one-case `switch`, which means the same to WGSL's uniformity analysis.
 */
export function flattenElseChains(program: Program): Program {
  return rewriteProgram(program, (node, code) => {
    const links: If[] = [];
    for (let link: Instruction | undefined = node; link?.op === 'if'; link = lastOf(link.reject)) links.push(link);
    if (links.length < LONG_CHAIN || breaksOut(node)) return;
    const body = links.flatMap((link, index): Block => {
      const leave: Instruction = { op: 'break', type: link.type, args: [], span: link.span };
      const op = lastOf(link.accept)?.op;
      const hasLeft = op === 'return' || op === 'continue';
      const test = { ...link, accept: hasLeft ? link.accept : [...link.accept, leave], reject: [] };
      return [test, ...(links[index + 1] ? link.reject.slice(0, -1) : link.reject)];
    });
    return code.add('switch', node.type, [constant(U32)], { cases: [{ selectors: [], isDefault: true, body }] });
  });
}
