import { hash } from 'node:crypto';
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { Store } from '../../store/store.ts';

/** Which of a change's stored values a text belongs to. */
export type Slot = 'plan' | 'result' | 'intent';

/** Starts with a character that Unicode keeps for a program's own use. The ids of the text's pieces follow. */
const MARK = '\uFDD0pieces ';
const LONG = 4096;
const MAX_PIECE = 65_536;
/** Fourteen bits, so that a piece ends about every 16,000 characters. */
const ENDS_PIECE = 0xfffc0000 | 0;

/** Cuts where the last few characters say so, so that an edit changes only the piece that it is in. */
function piecesOf(text: string): string[] {
  const pieces: string[] = [];
  let [start, rolling] = [0, 0];
  for (let at = 0; at < text.length; at++) {
    rolling = ((rolling << 1) + Math.imul(text.charCodeAt(at), 0x9e3779b1)) | 0;
    const length = at + 1 - start;
    if (length < MAX_PIECE && (length < LONG || (rolling & ENDS_PIECE) !== 0)) continue;
    pieces.push(text.slice(start, at + 1));
    start = at + 1;
  }
  return start < text.length ? [...pieces, text.slice(start)] : pieces;
}

function keepPiece(store: Store, piece: string): number {
  // As JSON, since a piece may end in half of a character.
  const json = JSON.stringify(piece);
  const digest = hash('sha256', json, 'buffer');
  const known = store.get<{ id: number }>('SELECT id FROM text_pieces WHERE hash = ?', digest);
  return (
    known?.id ?? store.run('INSERT INTO text_pieces VALUES (NULL, ?, ?)', digest, deflateRawSync(json, { level: 1 })).id
  );
}

/**
 * The JSON to store for a change's plan, result or intent. A long text stands in it as a list of pieces, each of which
 * is kept once for all the befores and afters, of all changes, that hold it.
 */
export function packed(store: Store, changeId: number, slot: Slot, value: object | undefined): string | null {
  const marks = new Map<string, string>();
  const used = new Set<number>();
  const json = JSON.stringify(value, (_key, text: unknown) => {
    if (typeof text !== 'string' || (text.length < LONG && !text.startsWith(MARK))) return text;
    if (!marks.has(text)) {
      const ids = piecesOf(text).map((piece) => keepPiece(store, piece));
      for (const id of ids) used.add(id);
      marks.set(text, MARK + ids.join(' '));
    }
    return marks.get(text);
  });
  const [ids, own] = [JSON.stringify([...used]), { changeId, slot }];
  if (used.size > 0)
    store.run('INSERT OR IGNORE INTO change_pieces SELECT @changeId, @slot, value FROM json_each(@ids)', {
      ...own,
      ids,
    });
  store.run(
    'DELETE FROM change_pieces WHERE change_id = @changeId AND slot = @slot AND piece_id NOT IN (SELECT value FROM json_each(@ids))',
    { ...own, ids },
  );
  return value ? json : null;
}

/** Reads what {@link packed} gave. Values read by one of these share the work on the pieces that they share. */
export function unpacker(store: Store): (json: string) => unknown {
  const texts = new Map<string, string>();
  const once = (key: string, read: () => string): string => texts.get(key) ?? texts.set(key, read()).get(key)!;
  const pieceAt = (id: string): string => {
    const { body } = store.get<{ body: Buffer }>('SELECT body FROM text_pieces WHERE id = ?', Number(id))!;
    return JSON.parse(inflateRawSync(body).toString()) as string;
  };
  const revive = (_key: string, text: unknown): unknown => {
    if (typeof text !== 'string' || !text.startsWith(MARK)) return text;
    const ids = text.slice(MARK.length).split(' ');
    return once(text, () => ids.map((id) => once(id, () => pieceAt(id))).join(''));
  };
  return (json) => JSON.parse(json, json.includes(MARK) ? revive : undefined) as unknown;
}
