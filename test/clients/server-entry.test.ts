import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { assertInstalled, entryName, MAX_ENTRY_NAME_LENGTH } from '../../server/clients/server-entry.ts';

const url = 'https://www.news.co.il/';

describe("an entry's name", () => {
  it.each([
    ['My Blog', [], 'paneldesk-my-blog'],
    ['חדשות 12', [], 'paneldesk-news-co-il'],
    ['blog', ['paneldesk-blog'], 'paneldesk-blog-2'],
    ['The Evening Standard', ['paneldesk-the-evening-st'], 'paneldesk-the-evening-2'],
  ])('for %s beside %j is %s', (name, taken, expected) => {
    expect(entryName({ name, url }, taken)).toBe(expected);
  });

  it('is always short, plain and free', async () => {
    await fc.assert(
      fc.property(fc.string({ unit: 'grapheme', maxLength: 60 }), (name) => {
        const first = entryName({ name, url });
        const second = entryName({ name, url }, [first]);
        expect(second).not.toBe(first);
        expect(`${first} ${second}`).toMatch(/^paneldesk(-[a-z\d]+)+ paneldesk(-[a-z\d]+)+$/);
        expect(Math.max(first.length, second.length)).toBeLessThanOrEqual(MAX_ENTRY_NAME_LENGTH);
      }),
      { seed: 3 },
    );
  });
});

describe('the place of the app', () => {
  const inside = 'Paneldesk.app/Contents/MacOS/Paneldesk';

  it.each(['/Volumes/Paneldesk 0.1.0-arm64', '/private/var/folders/x/T/AppTranslocation/1A/d'])(
    'may not be %s',
    (folder) => {
      expect(() => assertInstalled(`${folder}/${inside}`)).toThrow(/Applications folder/);
    },
  );

  it.each(['/Applications', '/Volumes/Work/Applications'])('may be %s', (folder) => {
    expect(() => assertInstalled(`${folder}/${inside}`)).not.toThrow();
  });
});
