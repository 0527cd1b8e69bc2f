import * as fc from 'fast-check';
import { parse, type ParseError } from 'jsonc-parser';
import { describe, expect, it } from 'vitest';
import {
  ConfigSyntaxError,
  entriesIn,
  MAX_CONFIG_DEPTH,
  withEntry,
  withoutEntry,
} from '../../server/clients/config-text.ts';

const entry = { command: 'C:\\Program Files\\פאנל $& x.exe', args: ['-e'] };
const add = (text) => withEntry(text, 'servers', 'ours', entry);
const remove = (text) => withoutEntry(text, 'servers', 'ours');

function valueOf(text) {
  const errors: ParseError[] = [];
  const value = parse(text.replace(/^\uFEFF/, ''), errors, { allowTrailingComma: true });
  expect(errors).toEqual([]);
  return value;
}

const gap = fc
  .array(fc.constantFrom(' ', '\t', '\n', '\r\n', '/* note, "}" */', '// הערה, {\n'), { maxLength: 3 })
  .map((parts) => parts.join(''));
const property = (key: string, value: fc.Arbitrary<string>) =>
  fc.tuple(gap, gap, gap, value, gap).map(([a, b, c, text, d]) => `${a}"${key}"${b}:${c}${text}${d}`);
const object = (properties) =>
  fc
    .tuple(properties, fc.boolean(), gap)
    .map(([list, comma, end]: any) => `{${list.join(',')}${comma && list.length ? ',' : ''}${end}}`);
const anyValue = fc.constantFrom('1', '"https://a.example/"', '{"command": "x", "args": []}', '[{}, null]');
const servers = (names) =>
  object(fc.shuffledSubarray(names).chain((keys) => fc.tuple(...keys.map((key) => property(key, anyValue)))));
const config = (names) =>
  fc
    .tuple(
      fc.constantFrom('', '\uFEFF'),
      gap,
      object(fc.tuple(property('theme', anyValue), property('servers', servers(names)))),
      gap,
    )
    .map((parts) => parts.join(''));
const comments = (text) => text.match(/\/\* note, "}" \*\/|\/\/ הערה, \{\n/g);
const seeded = { seed: 7, numRuns: 400 };

describe('editing the text of a settings file', () => {
  it('adds an entry by one insertion, and changes no other value', async () => {
    await fc.assert(
      fc.property(config(['a', 'b', 'c']), (text) => {
        const added = add(text);
        const before = valueOf(text);
        expect(valueOf(added)).toEqual({ ...before, servers: { ...before.servers, ours: entry } });
        const at = text.split('').findIndex((letter, index) => letter !== added[index]);
        expect(added.endsWith(text.slice(at))).toBe(true);
      }),
      seeded,
    );
  });

  it('removes an entry from any position, and keeps every comment outside it', async () => {
    const withOurs = config(['a', 'b', 'ours']).map((text) =>
      text.replace(/"ours"[^]*?:[^]*?(1|"https.*?"|\[\]\}|null\])/, '"ours": 1'),
    );
    await fc.assert(
      fc.property(withOurs, (text) => {
        const { ours, ...others } = valueOf(text).servers;
        expect(valueOf(remove(text))).toEqual({ ...valueOf(text), servers: others });
        expect(comments(remove(text))).toEqual(comments(text));
      }),
      seeded,
    );
  });

  it.each([
    '{\n  "servers": {}\n}\n',
    '{"servers":{"a":{"url":"https://a.example"}}}',
    '\uFEFF{\r\n\t"servers": { // mine\r\n\t\t"a": {},\r\n\t},\r\n}',
    '// top\n{\n    "servers": {\n        /* "old": {} */\n    }\n}',
  ])('gives back the same bytes after adding and removing: %j', (text) => {
    expect(remove(add(text))).toBe(text);
  });

  it("writes with the file's own line endings and indentation", () => {
    expect(withEntry('{\r\n\t"theme": 1\r\n}', 'servers', 'ours', { a: 1 })).toBe(
      '{\r\n\t"servers": {\r\n\t\t"ours": {\r\n\t\t\t"a": 1\r\n\t\t}\r\n\t},\r\n\t"theme": 1\r\n}',
    );
  });

  it.each(['', ' \n', '\uFEFF', '// nothing yet', '{}'])('starts from an empty file: %j', (text) => {
    expect(valueOf(add(text))).toEqual({ servers: { ours: entry } });
  });

  it('edits the section that clients read when it is given twice', () => {
    expect(JSON.parse(add('{"servers": {"a": 1}, "servers": {"b": 2}}'))).toEqual({ servers: { ours: entry, b: 2 } });
  });

  it.each([
    ['{\n"a": 1\n"b": 2}', 3],
    ['{\n"a": "C:\\Users"}', 2],
    ['{\n“servers”: {}}', 2],
    ['{"servers": {}}\n{"servers": {}}', 2],
    ['{\n"servers": []}', 2],
    ['[]', 1],
    [`{"a": ${'['.repeat(MAX_CONFIG_DEPTH * 500)}`, 1],
  ])('names the line of a mistake (case %#)', (text, line) => {
    expect(() => entriesIn(text, 'servers')).toThrow(ConfigSyntaxError);
    expect(() => add(text)).toThrow(expect.objectContaining({ line }));
  });
});
