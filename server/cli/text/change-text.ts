import { diffArrays } from 'diff';
import type { Change, PlannedChange } from '../../writes/model/change.ts';
import { valueText } from '../../writes/model/value-text.ts';
import { oneLine } from '../output.ts';

const DIFF_LIMIT_MS = 2000;
/** After a line, a paragraph or a sentence: an article is often one long line. */
const PIECE_END = /(?<=\n|<\/p>(?!\n)|[.!?] )/;

/** Everything that differs, in full, with the piece on each side of it. Each line starts with our own mark. */
function textDiff(before: string, after: string): string[] {
  const [old, next] = [before, after].map((text) => (text ? text.split(PIECE_END) : [])) as [string[], string[]];
  const parts = diffArrays(old, next, { timeout: DIFF_LIMIT_MS }) ?? [
    { value: old, removed: true, added: false },
    { value: next, removed: false, added: true },
  ];
  return parts.flatMap(({ value, added, removed }) => {
    const shown =
      added || removed || value.length <= 3 ? value : [value[0], `[${value.length - 2} unchanged]`, value.at(-1)];
    return shown.map((piece = '') => `${added ? '+' : removed ? '-' : ' '} ${piece.replace(/\n$/, '')}`);
  });
}

function whatItDoes({ operation }: PlannedChange): string {
  switch (operation.kind) {
    case 'insert':
      return `add to ${operation.address.panel}`;
    case 'update':
      return `edit ${operation.address.panel} ${operation.id}`;
    case 'action':
      return `press "${operation.action}" on ${operation.address.panel} ${operation.id}`;
    case 'delete':
      return `delete ${operation.address.panel} ${operation.id}`;
    case 'upload':
      return `upload ${operation.file.name} ${JSON.stringify(operation.caption)}`;
    case 'remove_file':
      return `delete file ${operation.id}`;
    case 'call':
      return `run ${operation.tool} with ${JSON.stringify(operation.arguments)}`;
  }
}

export function planLines(plan: PlannedChange): string[] {
  const before = { ...plan.lossyBefore, ...plan.before };
  const fields = Object.keys(plan.operation.kind === 'delete' ? before : plan.after).flatMap((name) => {
    const { label = name, names } = plan.shown[name] ?? {};
    const isKnown = name in plan.before || plan.operation.kind === 'insert';
    const note = isKnown ? '' : name in before ? ', before as the table shows it' : ', before unknown';
    const lines = textDiff(valueText(before[name], names), valueText(plan.after[name], names));
    return lines.length > 0 ? [oneLine(`${label} (${name}${note})`), ...lines.map((line) => `  ${line}`)] : [];
  });
  return [oneLine(whatItDoes(plan)), ...plan.cautions.map(({ message }) => `! ${oneLine(message)}`), ...fields];
}

export function changeText({ writeId, position, status, plan, result, decision }: Change): string {
  const notes = [
    result.problem?.error,
    ...Object.entries(result.present ?? {}).map(([name, value]) => `${name} now holds: ${valueText(value)}`),
    ...(result.discrepancies ?? []).map(
      ({ field, kind, stored }) => `The site ${kind} ${field}, and stored: ${valueText(stored)}`,
    ),
    result.unverified?.length ? `Could not be read back: ${result.unverified.join(', ')}` : undefined,
    decision?.reason && `Reason given: ${decision.reason}`,
  ].flatMap((note) => (note ? `! ${oneLine(note)}` : []));
  const heading = `${writeId}.${position}  ${status}  ${oneLine(plan.title)}`;
  return [heading, ...[...planLines(plan), ...notes].map((line) => `  ${line}`)].join('\n');
}
