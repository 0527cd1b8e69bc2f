import { describe, expect, it } from 'vitest';
import { readDocument, valueWith } from '../../server/text/documents/document.ts';
import { editDocument } from '../../server/text/replacing/edits.ts';

function edited(value: any, ...edits: [string, string][]) {
  const document = readDocument(value, 'document');
  return valueWith(
    document,
    editDocument(
      document,
      edits.map(([find, replace]) => ({ find, replace })),
    ),
  );
}

describe('an edit to stored text', () => {
  it.each([
    ['escapes for JSON', '{"a":"Old hours"}', 'Old', 'Our "summer"\nC:\\x', '{"a":"Our \\"summer\\"\\nC:\\\\x hours"}'],
    ['does not escape twice', '{"a":"Old"}', 'Old', 'Our \\"summer\\"', '{"a":"Our \\"summer\\""}'],
    ['adds no key from inside a string', '{"a":"Old"}', 'Old', 'x","b":"y', '{"a":"x\\",\\"b\\":\\"y"}'],
    ['changes the structure where the find is of it', '{"a":"Old"}', '"Old"', '"x","b":2', '{"a":"x","b":2}'],
    [
      'keeps markup as markup',
      '{"editor":"<p>Old<\\/p>"}',
      'Old',
      '<a href="/x">Go</a>',
      '{"editor":"<p><a href=\\"\\/x\\">Go<\\/a><\\/p>"}',
    ],
    [
      'escapes for JSON in JSON',
      JSON.stringify(['{"a":"Old"}']),
      'Old',
      '"',
      JSON.stringify([JSON.stringify({ a: '"' })]),
    ],
    [
      "escapes for a block's settings",
      '<!-- wp:a {"label":"Old"} /-->',
      'Old',
      '"-->',
      '<!-- wp:a {"label":"\\u0022\\u002d\\u002d\\u003e"} /-->',
    ],
    [
      'escapes for JSON in an attribute',
      '<i data-a="[&quot;Old&quot;]">',
      'Old',
      '"',
      '<i data-a="[&quot;\\&quot;&quot;]">',
    ],
    ['mends a length', 'a:1:{i:0;s:5:"Old x";}', 'Old', 'שלום"', 'a:1:{i:0;s:11:"שלום" x";}'],
    ['mends nested lengths', 's:10:"s:3:"Old";";', 'Old', 'Much newer', 's:18:"s:10:"Much newer";";'],
    ['leaves HTML as it is typed', '<p>Old</p>', 'Old', '<b>"A" & B</b>', '<p><b>"A" & B</b></p>'],
    ['can mend what is broken', '{"a":"Old}', 'Old', 'Old"', '{"a":"Old"}'],
    ["takes a custom field's data", { a: ['Old'] }, 'Old', '"', { a: ['"'] }],
  ])('%s', (_what, before, find, replace, after) => {
    expect(edited(before, [find, replace])).toEqual(after);
  });

  it('counts all the edits of one string into its length', () => {
    expect(edited('s:3:"a b";', ['a', 'one'], ['b', 'two'])).toBe('s:7:"one two";');
  });

  it.each([
    ['JSON', '[{"a":"Old"}]', '"Old"}', 'New'],
    ['a key', '{"old":1}', 'old', 'a"b'],
    ['a number', '{"a":12}', '12', 'twelve'],
    ['an escape', '{"a":"\\u05d0"}', '05d0', 'x'],
    ['a length', 'a:1:{i:0;s:3:"Old";}', '"Old"', '"Newer"'],
    ["a block's settings", '<!-- wp:a {"label":"Old"} /-->', '"Old"}', '"New"'],
    ['data that is nested', JSON.stringify(['{"a":"Old","b":1}']), ':1', ':one'],
  ])('is refused where it would break %s', (_what, before, find, replace) => {
    expect(() => edited(before, [find, replace])).toThrow(expect.objectContaining({ code: 'breaks_document' }));
  });
});
