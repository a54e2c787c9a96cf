// Arranges Istanbul's counters as V8 reports its own: for each function, nested ranges with a count each.
'use strict';

/**
 * A start, an end, and the counter: a function's, a statement's, that of one arm of a branch, or none.
 * @typedef {[number, number, 'f' | 's' | 'b' | '', number, number]} Range
 * @typedef {Range[][]} Layout the module comes first. So does a function's own range
 */

/**
 * @param {string} code
 * @param {any} coverage
 * @param {any[]} nodes the functions, blocks and declarations, whose places Istanbul does not keep
 * @returns {Layout}
 */
function layOut(code, { fnMap, statementMap, branchMap }, nodes) {
  const lines = [0, ...[...code.matchAll(/\r\n?|[\n\u2028\u2029]/g)].map((it) => it.index + it[0].length)];
  const at = (/** @type {{ line: number, column: number }} */ { line, column }) => lines[line - 1] + column;
  /** @type {(place: any, kind: Range[2], number: string, arm?: number) => Range} */
  const range = ({ start, end }, kind, number, arm = 0) => [at(start), at(end), kind, +number, arm];
  const statements = Object.entries(statementMap).map(([number, place]) => range(place, 's', number));
  // The place of an `if`'s first arm is the whole statement. Its block has the count as well.
  const choices = Object.entries(branchMap).filter(([, { type }]) => type === 'cond-expr' || type === 'binary-expr');
  const arms = choices.flatMap(([number, it]) => it.locations.map((/** @type {any} */ place, /** @type {number} */ arm) => range(place, 'b', number, arm)));
  // A source map may put an operand at its parenthesis.
  for (const arm of arms) while (code[arm[0] - 1] === '(') arm[0]--;
  const blocks = nodes.filter((node) => !node.params);
  const uncounted = blocks.map(({ type, start, end }) => /** @type {Range} */ ([start, end, '', +(type === 'BlockStatement'), 0]));

  const starts = new Map(nodes.filter((node) => node.params).map((node) => [at(node.body.loc.start), node.start]));
  const declared = Object.entries(fnMap).map(([number, { loc }]) => {
    const [body, end] = range(loc, 'f', number);
    return { body, ranges: [/** @type {Range} */ ([starts.get(body), end, 'f', +number, 0])] };
  });
  const last = statements.reduce((a, b) => (a[0] > b[0] ? a : b));
  const functions = [{ body: 0, ranges: [/** @type {Range} */ ([0, code.length, 's', last[3], 0])] }, ...declared.sort((a, b) => a.body - b.body)];
  const open = functions.slice(0, 1);
  let next = 1;
  for (const inner of [...uncounted, ...statements, ...arms].sort((a, b) => a[0] - b[0] || b[1] - a[1])) {
    while (functions[next]?.body <= inner[0]) open.push(functions[next++]);
    while (open[open.length - 1].ranges[0][1] <= inner[0]) open.pop();
    open[open.length - 1].ranges.push(inner);
  }
  return functions.map(({ ranges }) => ranges.flatMap(withCounter));
}

/**
 * A block or a declaration has run as often as the first statement that is counted in it.
 * With none, a block counts as never run, and a declaration as what is around it.
 * @param {Range} range @param {number} at @param {Range[]} all @returns {Range[]}
 */
function withCounter(range, at, all) {
  const [start, end, kind, isBlock] = range;
  if (kind) return [range];
  while (all[at]?.[0] < end && all[at][2] !== 's') at++;
  if (all[at]?.[0] < end) return [[start, end, 's', all[at][3], 0]];
  return isBlock ? [range] : [];
}

module.exports = { layOut };
