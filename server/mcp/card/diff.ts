import { diffArrays } from 'diff';
import type { Json } from '../../common/json.ts';
import { shorten } from '../../common/text.ts';
import type { Operation } from '../../sites/contract/operation.ts';
import { sameValue } from '../../sites/contract/values.ts';
import { readDocument } from '../../text/documents/document.ts';
import type { PlannedChange, ShownField } from '../../writes/model/change.ts';
import { valueText } from '../../writes/model/value-text.ts';

export type Piece = { text: string; mark?: 'ins' | 'del' };

export interface CardChange {
  title: string;
  kind: Operation['kind'];
  /** A field with no pieces changes only in what a reader does not see. */
  fields: { label: string; pieces: Piece[] }[];
  hasCautions: boolean;
  isCut: boolean;
}

const FIELDS_SHOWN = 6;
const PIECES_SHOWN = 16;
const CONTEXT = 60;
const LONGEST_PIECE = 400;
const CHARACTERS_A_CHANGE = 2000;
/** Past this many words, a text is shown as rewritten. */
const MOST_EDITS = 1000;

/** What a reader sees, and where its links and pictures lead. */
function readable(value: Json | undefined, { role, names }: Partial<ShownField>): string {
  if (value == null || (role !== 'document' && role !== 'prose')) return valueText(value, names);
  return readDocument(value, role)
    .parts.flatMap((part) => (part.role === 'prose' || part.role === 'address' ? part.text.trim() || [] : []))
    .join('\n');
}

function context(text: string, isFirst: boolean, isLast: boolean): string {
  if (text.length <= (isFirst || isLast ? CONTEXT : 2 * CONTEXT)) return text;
  const start = isFirst ? '' : text.slice(0, CONTEXT).replace(/\S*$/, '');
  const end = isLast ? '' : text.slice(-CONTEXT).replace(/^\S*/, '');
  return `${start}…${end}`;
}

const wordsOf = (text: string): string[] => text.match(/\s+|\S+/g) ?? [];

function piecesOf(before: string, after: string): Piece[] {
  if (before === after) return [];
  const [old, next] = [wordsOf(before), wordsOf(after)];
  const parts = diffArrays(old, next, { maxEditLength: MOST_EDITS }) ?? [
    { value: old, removed: true, added: false },
    { value: next, removed: false, added: true },
  ];
  return parts.map(({ value, added, removed }, at) =>
    added || removed
      ? { text: value.join(''), mark: added ? 'ins' : 'del' }
      : { text: context(value.join(''), at === 0, at === parts.length - 1) },
  );
}

function describe(plan: PlannedChange): CardChange {
  const before = { ...plan.lossyBefore, ...plan.before };
  const names = Object.keys(plan.after).filter((name) => !sameValue(before[name] ?? '', plan.after[name] ?? ''));
  let room = CHARACTERS_A_CHANGE;
  let isCut = names.length > FIELDS_SHOWN;
  const fields = names.slice(0, FIELDS_SHOWN).map((name) => {
    const field: Partial<ShownField> = plan.shown[name] ?? {};
    const all = piecesOf(readable(before[name], field), readable(plan.after[name], field));
    const pieces: Piece[] = [];
    for (const { text, mark } of all) {
      if (pieces.length >= (room > 0 ? PIECES_SHOWN : 3)) break;
      isCut ||= text.length > LONGEST_PIECE;
      pieces.push({ text: shorten(text, LONGEST_PIECE), mark });
      room -= Math.min(text.length, LONGEST_PIECE);
    }
    isCut ||= pieces.length < all.length;
    return { label: shorten(field.label ?? name, CONTEXT), pieces };
  });
  const title = shorten(plan.title, LONGEST_PIECE);
  return { title, kind: plan.operation.kind, fields, hasCautions: plan.cautions.length > 0, isCut };
}

/** A short diff of the words. The review in Paneldesk shows everything. */
export function diffOf(plans: PlannedChange[]): CardChange[] {
  return plans.map(describe);
}
