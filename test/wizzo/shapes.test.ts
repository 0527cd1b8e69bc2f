import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { Problem } from '../../server/common/problem.ts';
import { GUESSES, KEYS } from '../../server/sites/wizzo/guesses.ts';
import { newestFirst, readRowPage } from '../../server/sites/wizzo/records/rows.ts';
import { asStored, fromStored } from '../../server/sites/wizzo/records/values.ts';
import { readPanelList, readSchema } from '../../server/sites/wizzo/schema/schema.ts';

const SEEDED = { seed: 1, numRuns: 300 };
const key = fc.constantFrom(...Object.values(KEYS).flat(), 'form', 'paging');
const { answer } = fc.letrec<any>((tie) => ({
  answer: fc.dictionary(key, tie('value'), { maxKeys: 6 }),
  value: fc.oneof(
    { maxDepth: 4 },
    fc.jsonValue({ maxDepth: 0 }),
    tie('answer'),
    fc.array(tie('value'), { maxLength: 3 }),
  ),
}));

it('reads any answer, or names the guess that it breaks', async () => {
  const readers = [
    readPanelList,
    (json: any) => readRowPage(json, newestFirst()),
    (json: any) => readSchema({ panel: 'p' }, json, []),
  ];
  const failureOf = (read: () => unknown) => {
    try {
      read();
      return 'none';
    } catch (error) {
      return error instanceof Problem ? error.code : error;
    }
  };
  const property = fc.property(answer!, fc.constantFrom(...readers), (json, read) => {
    expect(['none', 'wizzo_guess_failed']).toContain(failureOf(() => read(json)));
  });
  await fc.assert(property, SEEDED);
});

it('leaves a value that was read unchanged when it is written back', async () => {
  const type = fc.constantFrom('text', 'html', 'number', 'select', 'reference', 'file', 'color', 'widget');
  const stored = fc.oneof(
    fc.constant(null),
    fc.string(),
    fc.integer().map(String),
    fc.stringMatching(/^-?\d{1,20}(\.\d{1,8})?$/),
    fc.json(),
  );
  const property = fc.property(type, stored, (chosen, text) => {
    const field = { name: 'f', label: 'F', type: chosen };
    expect(asStored(field, fromStored(field, text))).toEqual(fromStored(field, text));
  });
  await fc.assert(property, {
    ...SEEDED,
    examples: [
      ['number', '0.0000001'],
      ['number', '-0'],
    ],
  });
});

it('keeps numbers that a double cannot hold, and leading zeros, as text', () => {
  const spelt = ['12.50', '9007199254740993', '007'].map((text) =>
    fromStored({ name: 'f', label: 'F', type: 'number' }, text),
  );
  expect(spelt).toEqual([12.5, '9007199254740993', '007']);
});

it('refuses a time with a zone, which the site would misread', () => {
  for (const typed of ['2027-01-01T10:00:00Z', '2027-01-01 10:00 +02:00'])
    expect(() => asStored({ name: 'at', label: 'At', type: 'date' }, typed)).toThrow(/time zone/);
});

it('treats an unknown type and a multiple choice as widgets', () => {
  const fields = [
    { name: 'a', type: 'map_picker' },
    { name: 'b', type: 'select', multiple: 1 },
    { name: 'c', type: 'FormInput_Editor' },
  ];
  expect(readSchema({ panel: 'p' }, { form: { fields } }, []).form!.fields.map((field) => field.type)).toEqual([
    'widget',
    'widget',
    'html',
  ]);
});

it('documents every guess', () => {
  const page = readFileSync(new URL('../../docs/reference/wizzo.md', import.meta.url), 'utf8');
  expect(Object.keys(GUESSES).filter((guess) => !page.includes(`| \`${guess}\``))).toEqual([]);
});
