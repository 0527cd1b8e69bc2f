import { isObject, type Json, type JsonObject } from '../../common/json.ts';

type Path = (string | number)[];

/** Of the value at `path`: all of it, or from `from` on some of its `of` items, characters, or characters of its JSON. */
export type Part = { path: Path; from?: number; of?: number } & Partial<
  Record<'whole' | 'items' | 'text_part' | 'json_part', Json>
>;

/** `head` is the result less what did not fit. That follows in `parts`, by page, of which the first goes with the head. */
export interface Pages {
  head: JsonObject;
  leftOut: string[];
  parts: Part[][];
}

type Leftover = { path: Path; value: Json; from: number };

const LONGEST_NAME = 100;
/** Holds a part's path and numbers. */
const PART_FRAME = 1400;
/** A page with less room left is closed. */
const SMALLEST_PART = 2000;

const sizeOf = (value: unknown): number => JSON.stringify(value).length + 1;
const shortPath = (path: Path): Path => path.map((name) => String(name).slice(0, LONGEST_NAME).toWellFormed());

/** Where the items from `from` on stop fitting. */
function endOfItems(items: Json[], from: number, room: number): number {
  let end = from;
  while (end < items.length && (room -= sizeOf(items[end])) >= 0) end++;
  return end;
}

/** The same for a text, whose quotes and line ends grow in JSON. Never between the halves of one character. */
function endOfText(text: string, from: number, room: number): number {
  let end = Math.min(text.length, from + room);
  for (let size; (size = sizeOf(text.slice(from, end))) > room;) end = from + Math.floor(((end - from) * room) / size);
  return text.codePointAt(end - 1)! > 0xff_ff ? end - 1 : end;
}

/** The smallest values stay, since they hold the flags and counts. Only the result's own lists are cut where they stand. */
function fitting(object: JsonObject, path: Path, room: number, leftovers: Leftover[]): JsonObject {
  const kept = new Map<string, Json>();
  const entries = Object.entries(object).flatMap(([name, value]) =>
    value === undefined ? [] : { name, value, size: sizeOf(name) + sizeOf(value) },
  );
  for (const { name, value, size } of entries.sort((a, b) => a.size - b.size)) {
    const inside = room - sizeOf(name) - sizeOf([]);
    const isDivisible = path.length === 0 && inside > 0;
    let part: Json | undefined;
    if (size <= room) part = value;
    else if (isDivisible && isObject(value)) part = fitting(value, [name], inside, leftovers);
    else {
      if (isDivisible && Array.isArray(value)) part = value.slice(0, endOfItems(value, 0, inside));
      leftovers.push({ path: [...path, name], value, from: Array.isArray(part) ? part.length : 0 });
    }
    if (part === undefined) continue;
    kept.set(name, part);
    room -= part === value ? size : sizeOf(name) + sizeOf(part);
  }
  return Object.fromEntries(Object.keys(object).flatMap((name) => (kept.has(name) ? [[name, kept.get(name)]] : [])));
}

class PartPages {
  readonly pages: Part[][] = [[]];
  readonly #pageRoom: number;
  #left: number;

  constructor(pageRoom: number, leftOnFirst: number) {
    this.#pageRoom = pageRoom - PART_FRAME;
    this.#left = leftOnFirst - PART_FRAME;
  }

  add({ path, value, from }: Leftover): void {
    const name = shortPath(path);
    if (from === 0 && sizeOf(value) <= this.#pageRoom) this.#place({ path: name, whole: value }, sizeOf(value));
    else if (Array.isArray(value)) this.#addItems(name, value, from);
    else if (typeof value === 'string') this.#addText(name, value, 'text_part');
    else this.#addText(name, JSON.stringify(value), 'json_part');
  }

  #addItems(path: Path, items: Json[], from: number): void {
    while (from < items.length) {
      const end = endOfItems(items, from, sizeOf(items[from]) > this.#left ? this.#pageRoom : this.#left);
      const some = items.slice(from, end);
      if (end > from) this.#place({ path, from, of: items.length, items: some }, sizeOf(some) - sizeOf([]));
      else this.#addText([...path, from], JSON.stringify(items[from]), 'json_part');
      from = Math.max(end, from + 1);
    }
  }

  #addText(path: Path, text: string, kind: 'text_part' | 'json_part'): void {
    for (let from = 0, end; from < text.length; from = end) {
      end = endOfText(text, from, this.#left < SMALLEST_PART ? this.#pageRoom : this.#left);
      const some = text.slice(from, end);
      this.#place({ path, from, of: text.length, [kind]: some }, sizeOf(some));
    }
  }

  #place(part: Part, contentSize: number): void {
    if (contentSize > this.#left) {
      this.pages.push([]);
      this.#left = this.#pageRoom;
    }
    this.pages.at(-1)!.push(part);
    this.#left -= sizeOf(part);
  }
}

/** Divides a result into pages whose JSON fits `room`. A text is never cut under its own name, where it would pass for whole. */
export function paginate(result: JsonObject, room: number): Pages {
  const leftovers: Leftover[] = [];
  const head = fitting(result, [], room, leftovers);
  const parts = new PartPages(room, room - sizeOf(head));
  for (const leftover of leftovers) parts.add(leftover);
  return { head, leftOut: leftovers.map(({ path }) => path.join('.')), parts: parts.pages };
}
