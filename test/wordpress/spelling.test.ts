import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { searchTerm } from '../../server/sites/wordpress/media/media.ts';
import { removedMarkup } from '../../server/sites/wordpress/writing/html-filter.ts';

const seeded = { seed: 1 };
const markup = fc.string({ unit: fc.constantFrom(...'<>"\'-!/=% \n\\aא'.split(''), '<p', ' style=', '<!--', '-->') });

describe('spelling things for WordPress', () => {
  it('searches for a part of the text that holds nothing WordPress would strip', async () => {
    await fc.assert(
      fc.property(markup, (text) => {
        const term = searchTerm(text, false);
        expect(text).toContain(term);
        expect(term).not.toMatch(/^-|["<>%\\\n]| {2}/);
      }),
      seeded,
    );
  });

  it('sees a script whatever follows it', async () => {
    await fc.assert(
      fc.property(markup, (rest) => {
        expect(removedMarkup(`<script></script>${rest}`, 'post')).toContain('<script>');
      }),
      seeded,
    );
  });
});
