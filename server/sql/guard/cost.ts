import { cellText } from '../sources/catalogue.ts';
import { MAX_FORWARDED_FILL } from '../limits.ts';
import type { Row } from '../sources/sql-source.ts';
import { pairBrackets, type Token } from './lexer.ts';

export const NEEDS_DATABASE = "It would run if the site's database were added to this connection in Paneldesk.";

const FILLS = /^(REPEAT|SPACE|LPAD|RPAD)$/;

/** Whether a call makes text of a length that is great, or cannot be told beforehand. */
export function makesHugeText(tokens: Token[]): boolean {
  const partners = pairBrackets(tokens);
  let lastEnd = -1;
  return tokens.some(({ key }, at) => {
    if (!FILLS.test(key) || tokens[at + 1]?.key !== '(') return false;
    if (at < lastEnd && key === 'REPEAT') return true;
    const end = partners[at + 1]!;
    if (key === 'REPEAT') lastEnd = end;
    let before = at + 1;
    if (key !== 'SPACE') {
      before++;
      while (before < end && tokens[before]!.key !== ',') before = (partners[before] ?? before) + 1;
    }
    const [length, after] = [tokens[before + 1], tokens[before + 2]];
    const isPlainNumber = length?.kind === 'number' && (after?.key === ',' || after?.key === ')');
    return !(isPlainNumber && Number(length.value) <= MAX_FORWARDED_FILL);
  });
}

/** Row combinations, by the server's plan. Nothing where the plan has no estimates. */
export function estimatedCost(plan: Row[], selectDepth: number, derivedRows = 1): number | undefined {
  if (!plan.every((step) => 'rows' in step)) return undefined;
  const product = (factors: number[]): number => factors.reduce((all, factor) => all * factor, 1);
  const isDerivedScan = (step: Row): boolean => step.type === 'ALL' && cellText(step.table).startsWith('<derived');
  let once = 1;
  const perRow: number[] = [];
  for (const steps of Map.groupBy(plan, (step) => step.id).values()) {
    const cost = product(steps.map((step) => Math.max(isDerivedScan(step) ? derivedRows : 1, Number(step.rows))));
    if (/DEPENDENT|UNCACHEABLE/.test(cellText(steps[0]?.select_type))) perRow.push(cost);
    else once = Math.max(once, cost);
  }
  // The plan does not say which subquery is inside which, so the costliest are taken to be.
  return once * product(perRow.sort((a, b) => b - a).slice(0, selectDepth - 1));
}
