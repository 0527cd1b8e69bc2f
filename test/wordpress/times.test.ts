import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { sameValue } from '../../server/sites/contract/values.ts';
import { siteTime } from '../../server/sites/wordpress/times.ts';
import { lacksWordPress } from '../support/wordpress.ts';
import { useBlog } from '../writes/wordpress-desk.ts';

const NEW_YORK = { name: 'America/New_York', offsetHours: -5 };

describe("spelling a time by the site's clock", () => {
  it('keeps any instant, and leaves its own spelling as it is', async () => {
    const moments = fc.date({ min: new Date('1990-01-01'), max: new Date('2090-01-01'), noInvalidDate: true });
    const zones = fc.constantFrom(
      NEW_YORK,
      { name: 'Asia/Jerusalem', offsetHours: 2 },
      { name: '', offsetHours: -3.5 },
    );
    await fc.assert(
      fc.property(moments, zones, (moment, zone) => {
        const spelt = siteTime(moment.toISOString(), zone);
        expect([Date.parse(spelt), siteTime(spelt, zone)]).toEqual([moment.setMilliseconds(0), spelt]);
        expect(siteTime(spelt.slice(0, 19), zone).slice(0, 19)).toBe(spelt.slice(0, 19));
      }),
      { seed: 1 },
    );
  });

  it.each([
    ['2030-01-01T15:00Z', '2030-01-01T10:00:00-05:00'],
    ['2030-07-01T15:00Z', '2030-07-01T11:00:00-04:00'],
    ['2027-11-07 01:30', '2027-11-07T01:30:00-04:00'],
    ['2027-03-14 02:30', '2027-03-14T03:30:00-04:00'],
  ])('follows summer time: %s', (typed, spelt) => {
    expect(siteTime(typed, NEW_YORK)).toBe(spelt);
  });

  it.each([
    ['2030-01-01T09:00:00+02:00', '2030-01-01T02:00:00-05:00', true],
    ['2027-11-07T01:30:00-04:00', '2027-11-07T01:30:00-05:00', false],
    ['2030-01-01T09:00:00', '2030-01-01T09:00:00+02:00', true],
    ['2030-01-01T07:00:00', '2030-01-01T09:00:00+02:00', false],
  ])('compares %s with %s', (a, b, isSame) => {
    expect(sameValue(a, b, { type: 'date' })).toBe(isSame);
  });
});

describe.skipIf(lacksWordPress)('times on WordPress', () => {
  const blog = useBlog();
  const moveTo = (zone: string) =>
    blog.wp.sql("UPDATE wp_options SET option_value = ? WHERE option_name = 'timezone_string'", [zone]);
  async function startIn(zone: string) {
    await moveTo(zone);
    await blog.auto.call('panel_schema', { panel: 'posts', refresh: true });
  }
  const scheduled = (date: string) => ({ panel: 'posts', fields: { title: 'Later', status: 'future', date } });
  const storedAs = (id: number) => blog.stored({ panel: 'posts', id });

  it('schedules three hours ahead after the site has moved east', async () => {
    await startIn('America/New_York');
    await moveTo('Asia/Tokyo');
    const due = new Date(Date.now() + 3 * 3_600_000).toISOString().slice(0, 19);
    const { id, warning } = await blog.auto.call('save_record', scheduled(`${due}Z`));
    expect([warning, await storedAs(id)]).toMatchObject([undefined, { status: 'future', date_gmt: due }]);
  });

  it('reads a time without an offset in the zone that the site has now', async () => {
    await startIn('Asia/Tokyo');
    await moveTo('America/New_York');
    const { id } = await blog.auto.call('save_record', scheduled('2099-01-01 09:00'));
    expect(await storedAs(id)).toMatchObject({ date: '2099-01-01T09:00:00', date_gmt: '2099-01-01T14:00:00' });
  });

  it('tells the two half past ones of the night when the clocks go back, and undoes from one to the other', async () => {
    await startIn('America/New_York');
    const { id } = await blog.auto.call('save_record', scheduled('2097-11-03T01:30:00-05:00'));
    expect((await storedAs(id)).date_gmt).toBe('2097-11-03T06:30:00');
    const moved = await blog.apply('save_record', {
      panel: 'posts',
      id,
      fields: { date: '2097-11-03T01:30:00-04:00' },
    });
    expect((await storedAs(id)).date_gmt).toBe('2097-11-03T05:30:00');
    await blog.undo(moved);
    expect((await storedAs(id)).date_gmt).toBe('2097-11-03T06:30:00');
  });

  it('keeps the instant of a queued schedule, and of its undo, when the zone changes', async () => {
    await startIn('Asia/Jerusalem');
    const post = await blog.make('posts', { status: 'future', date: '2098-01-01T09:00:00' });
    const { approval_id: write } = await blog.queued.call('save_record', {
      ...post,
      fields: { date: '2099-01-01 09:00' },
    });
    await startIn('America/New_York');
    await blog.desk.approve(write);
    const [applied] = await blog.desk.changesOf(write);
    expect([applied!.status, applied!.result.discrepancies]).toEqual(['applied', undefined]);
    expect(await blog.stored(post)).toMatchObject({ status: 'future', date_gmt: '2099-01-01T07:00:00' });
    await moveTo('Asia/Tokyo');
    const [undone] = await blog.undo({ write });
    expect([undone!.status, undone!.result.discrepancies]).toEqual(['applied', undefined]);
    expect(await blog.stored(post)).toMatchObject({ status: 'future', date_gmt: '2098-01-01T07:00:00' });
  });

  it('leaves the date of a post from an earlier zone when it is sent back as it was read', async () => {
    await moveTo('UTC');
    const post = await blog.make('posts', { status: 'publish', date: '2020-01-01T23:30:00' });
    await startIn('Asia/Jerusalem');
    const { date } = (await blog.auto.call('get_record', post)).fields;
    await blog.auto.call('save_record', { ...post, fields: { title: 'New', date } });
    expect(await blog.stored(post)).toMatchObject({ date: '2020-01-01T23:30:00', date_gmt: '2020-01-01T23:30:00' });
  });

  it("filters by an instant in the site's present zone", async () => {
    await startIn('Asia/Jerusalem');
    await moveTo('America/New_York');
    const { id } = await blog.make('posts', { status: 'publish', date: '2021-06-01T12:00:00' });
    const filters = { date: ['2021-06-01T15:30:00Z', '2021-06-01T18:30+0200'] };
    expect((await blog.auto.call('list_rows', { panel: 'posts', filters })).rows).toMatchObject([{ id }]);
  });
});
