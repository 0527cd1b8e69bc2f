import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { Records } from '../../server/mirror/records/records.ts';
import { MirrorFile } from '../../server/mirror/store/mirror-file.ts';
import { Sources } from '../../server/mirror/store/sources.ts';
import type { Panel } from '../../server/sites/contract/panel.ts';
import { readingTime } from '../../server/sites/registry/record-copies.ts';
import { fold } from '../../server/text/matching/fold.ts';
import { scratchFolder } from '../support/scratch.ts';

const scratch = scratchFolder('text-index');
const file = new MirrorFile(join(scratch.path, '1.db'), '');
afterAll(() => (file.close(), scratch.remove()));

const fields = [{ name: 'text', label: 'Text', type: 'text', role: 'identifier' } as const];
const panel: Panel = {
  address: { panel: 'notes' },
  schema: { collection: 'notes', table: null, form: { fields, actions: [] } },
};
const sources = new Sources(file);
const records = new Records(file, sources);
const entries = records.entriesOf(sources.named('notes', { panel }));
const note = (id: number, text: string) => ({ id, title: '', values: { text }, cells: {} });

async function ids(text: string) {
  const [{ matches }] = (await Array.fromAsync(records.withText(text))) as any;
  return Array.fromAsync(matches, ({ id }: any) => id);
}

test('the index finds exactly what reading every record would, for a text of any length', async () => {
  const text = (minLength: number, maxLength: number) =>
    fc.string({ unit: fc.constantFrom(...'abAéמ"*-( \0'.split(''), '😀'), minLength, maxLength });
  await fc.assert(
    fc.asyncProperty(fc.array(text(0, 30), { minLength: 6, maxLength: 6 }), text(1, 4), async (texts, query) => {
      for (const [at, one] of texts.entries()) entries.keep(note(at + 1, one), readingTime());
      const expected = texts.flatMap((one, at) => (fold(one).includes(fold(query)) ? [at + 1] : []));
      expect(await ids(query)).toEqual(expected.reverse());
    }),
    { seed: 14, numRuns: 400 },
  );
});

test('a text is found across the end of a passage', async () => {
  entries.keep(note(7, `${'x'.repeat(31_995)}across the border${'y'.repeat(40_000)}`), readingTime());
  expect([await ids('across the border'), await ids(`border${'y'.repeat(500)}`)]).toEqual([[7], [7]]);
});

test('a reading that arrives late replaces neither a newer one nor a deletion', async () => {
  const early = readingTime();
  entries.keep(note(8, 'newer'), readingTime());
  entries.drop(9, readingTime());
  for (const id of [8, 9]) entries.keep(note(id, 'older'), early);
  expect([await ids('newer'), await ids('older')]).toEqual([[8], []]);
});

test('many matches come highest id first', async () => {
  file.transaction(() => {
    for (let id = 100; id < 6100; id++) entries.keep(note(id, id % 10 ? 'common' : 'rare'), readingTime());
  });
  const found = await ids('common');
  expect([found.length, found[0], found.at(-1)]).toEqual([5400, 6099, 101]);
});
