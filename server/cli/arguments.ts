import { InvalidArgumentError } from 'commander';
import { Problem } from '../common/problem.ts';
import type { Api } from '../host/api-client.ts';
import type { Change } from '../writes/model/change.ts';
import type { Selection } from '../writes/review/review.ts';

export function wholeNumber(text: string): number {
  if (!/^[1-9]\d{0,14}$/.test(text)) throw new InvalidArgumentError('Give a whole number, from 1.');
  return Number(text);
}

/** `12` is a write, and `12.3` its third part. */
export function parseId(text: string): { write: number; position?: number } {
  const [, write, position] = /^#?([1-9]\d{0,14})(?:\.([1-9]\d{0,14}))?$/.exec(text) ?? [];
  if (write) return { write: Number(write), position: position ? Number(position) : undefined };
  throw new Problem('usage', `"${text}" is not an id. Give a write's number, such as 12, or 12.3 for its third part.`);
}

/** For a decision that is about one change. */
export async function oneChange(api: Api, id: string): Promise<Change> {
  const { write, position } = parseId(id);
  const cursor = (position ?? 1) - 1 || undefined;
  const found = await api.approvals.get.query({ write, cursor, limit: 1 });
  const [change] = found.changes;
  if (change && (position || found.write.size === 1)) return change;
  throw new Problem(
    'unknown_part',
    `Write ${write} has ${found.write.size} part(s). Name one of them, such as ${write}.1.`,
  );
}

export async function selectionOf(api: Api, ids: string[], run: number | undefined): Promise<Selection> {
  if (ids.length === 0 && !run) throw new Problem('usage', 'Give at least one id, or a run with --run.');
  const writes: number[] = [];
  const changes: { id: number }[] = [];
  for (const id of ids) {
    const { write, position } = parseId(id);
    if (position) changes.push({ id: (await oneChange(api, id)).id });
    else writes.push(write);
  }
  return { writes, changes, runs: run ? [run] : [] };
}

/** Repeated `--set field=text` options. */
export function fieldText(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const at = text.indexOf('=');
  if (at < 1) throw new InvalidArgumentError('Write it as field=value.');
  return { ...earlier, [text.slice(0, at)]: text.slice(at + 1) };
}
