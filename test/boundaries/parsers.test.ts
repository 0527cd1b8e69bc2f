import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { fieldText } from '../../server/cli/arguments.ts';
import { protocolHeaders } from '../../server/clients/bridge-messages.ts';
import { MAX_VALUES, parseBoundedJson } from '../../server/common/input/bounded-json.ts';
import { Problem } from '../../server/common/problem.ts';
import { withoutIptcLocation } from '../../server/media/location/iptc.ts';
import { blankXmpLocation } from '../../server/media/location/xmp.ts';
import { uploadName } from '../../server/media/prepare/names.ts';
import { matchColumns } from '../../server/media/sheet/columns.ts';
import type { FieldType, PanelSchema } from '../../server/sites/contract/panel.ts';
import { retryAfterMs, unexpectedReply } from '../../server/sites/http/reply.ts';
import { failureIn } from '../../server/sites/wizzo/panels/panel-http.ts';
import { homeAddress } from '../../server/sites/wordpress/login/home-address.ts';
import { functionBody, viewDefinition } from '../../server/sql/sources/create-statement.ts';
import { merge } from '../../server/text/merging/merge.ts';
import { checkedFields } from '../../server/writes/plan/field-input.ts';

const SEEDED = { seed: 8, numRuns: 300 };
const textOf = (...units: string[]) => fc.string({ unit: fc.constantFrom(...units), maxLength: 30 });

function codeOf(read: () => unknown) {
  try {
    read();
    return 'read';
  } catch (error) {
    return error instanceof Problem ? error.code : error;
  }
}

test("an agent's JSON is counted by its values, whatever its strings hold", async () => {
  const property = fc.property(textOf(...'"\\,[{}]:a\n'.split('')), fc.boolean(), (text, isOver) => {
    const json = `[${JSON.stringify(text)}${',0'.repeat(MAX_VALUES - 1 + Number(isOver))}]`;
    expect(codeOf(() => parseBoundedJson(json))).toBe(isOver ? 'too_many_values' : 'read');
  });
  await fc.assert(property, { ...SEEDED, numRuns: 60 });
});

test('a field takes a value in a spelling that it takes again, or refuses it', async () => {
  const types: FieldType[] = ['text', 'html', 'number', 'boolean', 'date', 'file', 'gallery', 'reference', 'select'];
  const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), textOf(...'01-.'.split(''), 'true'), fc.array(fc.integer()));
  const property = fc.property(fc.constantFrom(...types), fc.boolean(), value, (type, multiple, given: any) => {
    const options = type === 'select' ? [{ value: 1, label: 'True' }] : undefined;
    const schema = { form: { fields: [{ name: 'f', label: 'F', type, multiple, options }] } } as PanelSchema;
    const read = (input: any) => checkedFields(schema, input, false);
    const code = codeOf(() => read({ f: given }));
    expect(['read', 'validation_failed']).toContain(code);
    const fields = code === 'read' ? read({ f: given }) : {};
    expect(read(fields)).toEqual(fields);
  });
  await fc.assert(property, { ...SEEDED, numRuns: 1000 });
});

test('edits among repeated paragraphs move to the same words, or not at all', async () => {
  const paragraphs = fc.array(fc.constantFrom('<p>x a</p>', '<p>x b x</p>', 'x\n', '\n', '<p>c</p>'), { minLength: 1 });
  let moves = 0;
  const property = fc.property(paragraphs, fc.nat(), (parts, place) => {
    const before = parts.join('');
    const present = parts.toSpliced(place % (parts.length + 1), 0, '<p>new</p>').join('');
    const { value, isApart } = merge({ base: before, ours: before.replaceAll('x', 'yy'), theirs: present });
    fc.pre(isApart && before.includes('x'));
    moves++;
    expect(value).toBe(present.replaceAll('x', 'yy'));
  });
  await fc.assert(property, SEEDED);
  expect(moves).toBe(SEEDED.numRuns);
});

test('any failed reply of a site is worded briefly, with the secret left out', async () => {
  const words = textOf(
    ...'{}"%+&<>:\n'.split(''),
    'SECRET',
    'Warning: ',
    '"error":',
    'Call to undefined method',
    'x'.repeat(300),
  );
  const headers = fc.record({ 'ai-error': words, 'ai-form-error': words, 'retry-after': words }, { requiredKeys: [] });
  const property = fc.property(fc.integer({ min: 400, max: 599 }), headers, words, (status, headers, text) => {
    const redact = (quoted: string) => quoted.replaceAll('SECRET', '');
    const reply = { status, headers, text, url: new URL('http://127.0.0.1/a'), effect: 'write' as const, redact };
    for (const problem of [unexpectedReply(reply), failureIn(reply)!.problem]) {
      expect(JSON.stringify(problem)).not.toContain('SECRET');
      expect(problem.message.length).toBeLessThan(700);
    }
    expect(retryAfterMs(reply) ?? 0).toBeGreaterThanOrEqual(0);
  });
  await fc.assert(property, SEEDED);
});

test("a WordPress site's home is found from any of its admin addresses", async () => {
  const page = fc.constantFrom('', '/', '/wp-admin/', '/wp-admin/post.php?post=1', '/wp-json/wp/v2', '/wp-login.php#a');
  const property = fc.property(
    fc.array(fc.stringMatching(/^[a-z\d]{1,8}$/), { maxLength: 3 }),
    page,
    (folders, end) => {
      const home = ['https://site.test', ...folders].join('/');
      expect(homeAddress(home + end)).toBe(home);
    },
  );
  await fc.assert(property, SEEDED);
});

test("no name passes for a view's definition or a function's body", async () => {
  const name = textOf('`', ' AS ', 'VIEW ', 'RETURNS ', '(', ')', ',', '.', 'a').map(
    (text) => `\`a${text.replaceAll('`', '``')}\``,
  );
  const property = fc.property(name, name, name, (user, own, column) => {
    const definer = `DEFINER=${user}@\`%\``;
    expect(
      viewDefinition(`CREATE ALGORITHM=MERGE ${definer} SQL SECURITY DEFINER VIEW ${own} (${column}) AS select 1`),
    ).toBe('select 1');
    expect(functionBody(`CREATE ${definer} FUNCTION ${own}(${column} INT) RETURNS int(11) RETURN 1`, '')).toBe(
      'RETURN 1',
    );
  });
  await fc.assert(property, SEEDED);
});

test('IPTC loses its places and keeps every other dataset', async () => {
  const [CITY, CAPTION] = [90, 120];
  const pack = (datasets: [number, Uint8Array][]) =>
    Buffer.concat(datasets.flatMap(([id, bytes]) => [Buffer.from([0x1c, 2, id, 0, bytes.length]), bytes]));
  const dataset = fc.tuple(fc.constantFrom<number>(CITY, CAPTION), fc.uint8Array({ maxLength: 20 }));
  const property = fc.property(fc.array(dataset), (datasets) => {
    expect(withoutIptcLocation(pack(datasets))).toEqual(pack(datasets.filter(([id]) => id === CAPTION)));
  });
  await fc.assert(property, SEEDED);
});

test('XMP loses its places and keeps its credit, however they are nested', async () => {
  const parts = fc.array(
    fc.constantFrom(
      '<exif:GPSLatitude>PLACE</exif:GPSLatitude>',
      '<i:LocationShown><rdf:li a="PLACE"/><b>PLACE</b></i:LocationShown>',
      '<rdf:Description photoshop:City = \'PLACE > 1\'\n dc:rights="credit"/>',
      '<exif:GPSAltitude a="PLACE"/>',
      '<dc:rights>credit</dc:rights>',
      '<rdf:Bag>',
      '</rdf:Bag>',
      'שלום',
    ),
  );
  const property = fc.property(parts, (chosen) => {
    const xmp = `<x:xmpmeta>${chosen.join('')}</x:xmpmeta>`;
    const packet = Buffer.from(xmp);
    blankXmpLocation(packet);
    expect(packet.toString().match(/PLACE|credit|שלום/g)).toEqual(xmp.match(/credit|שלום/g));
  });
  await fc.assert(property, SEEDED);
});

test('any file name becomes one that no header or path misreads', async () => {
  const hazards = textOf(...'/\\.:";\r\n\0 א\u202e'.split(''), '\ud83d', '.jpg', 'x'.repeat(90));
  const property = fc.property(fc.oneof(hazards, fc.string({ unit: 'binary' })), (typed) => {
    const name = uploadName(typed, 'png');
    expect(name).toMatch(/^[^.\s][^\p{Cc}\p{Cf}\p{Cs}/\\":;]*\.png$/u);
    expect(Buffer.byteLength(name)).toBeLessThan(200);
  });
  await fc.assert(property, SEEDED);
});

test("a sheet's headings are found in any order, case and padding", async () => {
  const headings = { file: 'File name', title: 'כותרת', alt: 'ALT-text', copyright: 'Credit (required)' };
  const order = fc.shuffledSubarray(Object.entries(headings));
  const property = fc.property(order, textOf(...' *:\u00a0\u200f\ufeff'.split('')), (chosen, padding) => {
    expect(matchColumns(chosen.map(([, heading]) => padding + heading + padding))).toEqual(
      Object.fromEntries(chosen.map(([part], column) => [part, column])),
    );
  });
  await fc.assert(property, SEEDED);
});

test("the bridge puts any tool's name in a header that reads back the same", async () => {
  const property = fc.property(fc.oneof(fc.string({ unit: 'binary' }), textOf('=?base64?', '?=', 'a', ' ')), (name) => {
    const params = { name, _meta: { 'io.modelcontextprotocol/protocolVersion': '2026-07-28' } };
    const sent = new Headers(protocolHeaders({ method: 'tools/call', params }, undefined)).get('mcp-name')!;
    const encoded = /^=\?base64\?(.*)\?=$/.exec(sent)?.[1];
    expect(encoded === undefined ? sent : Buffer.from(encoded, 'base64').toString()).toBe(name);
  });
  await fc.assert(property, SEEDED);
});

test('a correction typed as field=text keeps its whole text', async () => {
  const property = fc.property(fc.stringMatching(/^[a-z.]{1,9}$/), textOf(...'= "\nא'.split('')), (field, text) => {
    expect(fieldText(`${field}=${text}`)).toEqual({ [field]: text });
  });
  await fc.assert(property, SEEDED);
});
