import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { searchTerm } from '../../server/sites/wordpress/find.ts';
import { removedMarkup } from '../../server/sites/wordpress/html-filter.ts';
import { siteTime, wallClock } from '../../server/sites/wordpress/schedule.ts';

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

  it("turns any moment into the site's time, and leaves that as it is", async () => {
    const moments = fc.date({ min: new Date('1990-01-01'), max: new Date('2090-01-01'), noInvalidDate: true });
    const zones = fc.constantFrom({ name: 'Asia/Jerusalem', offsetHours: 2 }, { name: '', offsetHours: -3.5 });
    await fc.assert(
      fc.property(moments, zones, (moment, zone) => {
        const local = wallClock(moment.getTime(), zone);
        expect([siteTime(moment.toISOString(), zone), siteTime(local, zone)]).toEqual([local, local]);
      }),
      seeded,
    );
  });

  it('follows summer time', () => {
    const zone = { name: 'Asia/Jerusalem', offsetHours: 2 };
    expect(['2030-01-01T10:00Z', '2030-07-01T10:00Z'].map((time) => siteTime(time, zone))).toEqual([
      '2030-01-01T12:00:00',
      '2030-07-01T13:00:00',
    ]);
  });
});
