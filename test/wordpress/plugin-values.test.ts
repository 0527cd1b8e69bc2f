import { describe, expect, it } from 'vitest';
import { sendable, tidied } from '../../server/sites/wordpress/adapters/plugins/acf/values.ts';
import { languageOfLink, languageOfText } from '../../server/sites/wordpress/adapters/plugins/polylang/languages.ts';
import { changedBy } from '../../server/tools/records/percentages.ts';

describe('a percentage of an amount', () => {
  it.each([
    ['19.95', '10', 2, '21.95'],
    ['1.15', '10', 2, '1.27'],
    ['1.005', '0', 2, '1.01'],
    ['100', '-12.5', 2, '87.50'],
    ['0.04', '10', 2, '0.04'],
    ['995', '10', 0, '1095'],
    ['1.234', '10', 3, '1.357'],
    ['-0.50', '1', 2, '-0.51'],
    ['999999999999999.99', '10', 2, '1099999999999999.99'],
    ['', '10', 2, undefined],
    ['1,200', '10', 2, undefined],
  ])('%s with %s%% to %i places is %s', (amount, percent, decimals, expected) => {
    expect(changedBy(amount, percent, decimals)).toBe(expected);
  });
});

describe("a record's language", () => {
  const languages = (en: string, he: string, fr = `${en}fr/`) => [
    { slug: 'fr', name: '', locale: 'fr-FR', home: fr, isDefault: false },
    { slug: 'en', name: '', locale: 'en-US', home: en, isDefault: true },
    { slug: 'he', name: '', locale: 'he-IL', home: he, isDefault: false },
  ];

  it.each([
    ['https://a.test/', 'https://a.test/he/', 'https://a.test/he/?p=5', 'he'],
    ['https://a.test/', 'https://a.test/he/', 'https://a.test/hello/', 'en'],
    ['https://a.test/blog/', 'https://a.test/blog/language/he/', 'https://a.test/blog/language/he/x/', 'he'],
    ['https://a.test/', 'https://he.a.test/', 'https://he.a.test/x/', 'he'],
    ['https://a.test/', 'https://a.test/?lang=he', 'https://a.test/?p=5&lang=he', 'he'],
    ['https://a.test/', 'https://a.test/?lang=he', 'https://a.test/?p=5', 'en'],
  ])('on %s and %s, %s is %s', (en, he, link, slug) => {
    expect(languageOfLink(languages(en, he), link)?.slug).toBe(slug);
  });

  it.each([
    ['השקנו את ה-iPhone החדש שלנו', 'he'],
    ['Bonjour', 'en'],
    ['2031', 'en'],
  ])('of the text "%s" is %s', (text, slug) => {
    expect(languageOfText(languages('https://a.test/', 'https://a.test/he/'), text)?.slug).toBe(slug);
  });
});

describe("ACF's values", () => {
  const image = { type: ['integer', 'null'] };
  const hero = { type: 'object', properties: { acf_fc_layout: { type: 'string', pattern: '^hero$' }, image } };
  it.each([
    ['an empty number', { type: ['number', 'null'] }, '', null],
    ['zero', { type: ['number', 'null'] }, 0, 0],
    ['an empty e-mail address', { type: ['string', 'null'], format: 'email' }, '', null],
    ['an empty text', { type: ['string', 'null'] }, null, ''],
    ['no choice', { type: ['string', 'array', 'null'], items: { enum: ['a'] }, maxItems: 1 }, false, null],
    ['no rows', { type: ['array', 'null'], items: hero }, null, []],
    ['a picture in a group', { type: ['object', 'null'], properties: { image } }, { image: { ID: 4 } }, { image: 4 }],
    [
      'flexible content',
      { type: ['array', 'null'], items: { oneOf: [hero] } },
      [{ acf_fc_layout: 'hero', image: false }],
      [{ acf_fc_layout: 'hero', image: null }],
    ],
  ])('%s goes back as ACF takes it', (_name, schema, read, sent) => {
    expect(sendable(tidied(read, schema), schema)).toEqual(sent);
  });
});
