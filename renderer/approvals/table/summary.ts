import type { Json } from '../../../server/common/json.ts';
import { sameValue } from '../../../server/sites/contract/values.ts';
import type { Change, PlannedChange, ShownField } from '../../../server/writes/model/change.ts';
import { listEditBetween } from '../../../server/writes/model/merge-field.ts';
import type { Piece, Row } from '../../diff/comparing/compare-lines.ts';
import { compare } from '../../diff/comparing/compare.ts';
import { textOf } from '../../diff/reading/lines.ts';
import { priceChange } from '../../diff/comparing/price-change.ts';
import { asText, isText, isUnset, readable, textsOf } from '../../diff/values.ts';
import { survey, type Surveyed } from '../deciding/survey.ts';

const PASSAGES_SHOWN = 3;
const CONTEXT = 30;
const LONGEST_PIECE = 300;

export type Passage = { before: Piece[]; after: Piece[] };

export interface FieldSummary {
  name: string;
  field: ShownField;
  /** Of a text, the first passages that change. Any other value is here whole. */
  change: { passages: Passage[]; isCut: boolean } | { before: Json; after: Json };
  was: 'empty' | 'filled';
  isEmptied: boolean;
  /** What is done to it, spelt so that records to which the same is done have the same. */
  deed: string;
  /** How many characters come or go. */
  size: number;
}

/** A change, small enough for thousands to be held together. */
export type Summary = Surveyed & { kind: PlannedChange['operation']['kind']; fields: FieldSummary[] };

function shortened(piece: Piece, at: number, { length }: Piece[]): Piece {
  const letters = Array.from(piece.text);
  const kept = piece.fate === 'same' ? CONTEXT : LONGEST_PIECE;
  if (letters.length <= 2 * kept) return piece;
  const head = piece.fate === 'same' && at === 0 ? '' : letters.slice(0, kept).join('');
  const tail = piece.fate === 'same' && at === length - 1 ? '' : letters.slice(-kept).join('');
  return { ...piece, text: `${head}…${tail}` };
}

/** A paragraph that goes stands beside the one that takes its place. */
function passagesOf(rows: Row[]): Passage[] {
  const passages: Passage[] = [];
  for (const row of rows) {
    const pieces = row.pieces.map(shortened);
    const before = row.fate === 'added' ? [] : pieces.filter(({ fate }) => fate !== 'added');
    const after = row.fate === 'removed' ? [] : pieces.filter(({ fate }) => fate !== 'removed');
    const last = passages.at(-1);
    if (row.fate === 'added' && last?.after.length === 0) last.after = after;
    else passages.push({ before, after });
  }
  return passages;
}

function summariseField(name: string, field: ShownField, before: Json, after: Json): FieldSummary {
  const facts = {
    name,
    field,
    was: isUnset(field, before) ? 'empty' : 'filled',
    isEmptied: isUnset(field, after) && !isUnset(field, before),
  } as const;
  if (!isText(field)) {
    const value = priceChange(field, before, after)?.toFixed(2) ?? asText(after);
    const deed = field.multiple ? JSON.stringify(listEditBetween(before, after)) : value;
    return { ...facts, change: { before, after }, deed, size: 0 };
  }
  const { source, rendered, settings } = compare(readable(textsOf(field, before, after)));
  const changedIn = (rows: Row[]): Row[] => rows.filter(({ fate }) => fate !== 'same');
  const seen = changedIn([...(rendered ?? []), ...settings]);
  const rows = seen.length > 0 ? seen : changedIn(source);
  const pieces = rows.flatMap((row) => row.pieces).filter(({ fate }) => fate !== 'same');
  const added = new Set(pieces.filter(({ fate }) => fate === 'added').map(({ text }) => text));
  const passages = passagesOf(rows);
  const isCut = passages.length > PASSAGES_SHOWN || pieces.some(({ text }) => text.length > 2 * LONGEST_PIECE);
  return {
    ...facts,
    change: { passages: passages.slice(0, PASSAGES_SHOWN), isCut },
    deed: [...added].join(' ').slice(0, LONGEST_PIECE),
    size: textOf(pieces).length,
  };
}

export function summarise({ id, plan }: Pick<Change, 'id' | 'plan'>): Summary {
  const fields = Object.entries(plan.after).flatMap(([name, after]) => {
    const [field, before] = [plan.shown[name], plan.before[name] ?? plan.lossyBefore[name] ?? null];
    return sameValue(before, after, field)
      ? []
      : summariseField(name, field ?? { label: name, type: 'text' }, before, after);
  });
  return { ...survey({ id, plan }), kind: plan.operation.kind, fields };
}
