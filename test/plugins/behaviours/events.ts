import { decodeHTML } from 'entities';
import { expect, it } from 'vitest';
import type { TestSite } from '../plugin-site.ts';
import { freshWord } from './visitors.ts';

export function eventBehaviours(site: TestSite) {
  const panel = 'tribe_events';
  const route = '/tribe/events/v1/events';
  async function apply(tool: string, input: Record<string, unknown>) {
    const applied = await site.apply(tool, input);
    expect(applied.changes.map(({ status, result }) => [status, result.discrepancies, result.data])).toEqual(
      applied.changes.map(() => ['applied', undefined, undefined]),
    );
    return applied;
  }

  it('makes an event at a new venue, changes the phone there, and takes all that back', async () => {
    const phone = `03-${Date.now() % 1e7}`;
    const venue = await apply('save_record', {
      panel: 'tribe_venue',
      fields: { title: `Hall ${freshWord()}`, status: 'publish', city: 'חיפה', phone },
    });
    const dates = { start_date: '2031-03-05T19:30:00', end_date: '2031-03-05T21:00:00' };
    const event = await apply('save_record', {
      panel,
      fields: { title: `Concert ${freshWord()}`, status: 'publish', venue: venue.id, ...dates },
    });
    const link = event.changes[0]!.result.link!;
    const page = async () => (await site.visit(link)).html;
    expect(await page()).toContain('March 5, 2031 @ 7:30 pm');
    const replaced = await apply('replace_text', { find: phone, replace: '04-1234567' });
    expect(await page()).toMatch(/חיפה[^]*04-1234567/);
    await site.undo(replaced);
    expect(await page()).toContain(phone);
    await site.undo(event);
    expect((await site.visit(link)).status).toBe(404);
  });

  it("changes an organiser's e-mail address", async () => {
    const organizer = await site.rest('POST', '/tribe/events/v1/organizers', {
      organizer: freshWord(),
      phone: '02-222',
      email: 'a@old.example',
    });
    const dates = { start_date: '2031-01-01 10:00:00', end_date: '2031-01-01 12:00:00' };
    const { url } = await site.rest('POST', route, { title: freshWord(), organizer: [organizer.id], ...dates });
    await apply('save_record', { panel: 'tribe_organizer', id: organizer.id, fields: { email: 'b@new.example' } });
    expect(decodeHTML((await site.visit(url)).html)).toMatch(/02-222[^]*b@new\.example/);
  });

  it('finds a past draft, and moves it with everything else left as it was', async () => {
    const [title, organizer] = [
      `Fair ${freshWord()}`,
      await site.rest('POST', '/tribe/events/v1/organizers', { organizer: freshWord() }),
    ];
    const made = await site.rest('POST', route, {
      title,
      status: 'draft',
      date: '2019-06-01 10:00:00',
      date_utc: '2019-06-01 07:00:00',
      timezone: 'Europe/Paris',
      start_date: '2020-01-01 10:00:00',
      end_date: '2020-01-01 12:00:00',
      cost: '20₪',
      website: 'https://fair.example/?a=1&b=2',
      organizer: [organizer.id],
      featured: true,
      sticky: true,
      show_map: true,
      hide_from_listings: true,
    });
    const kept = async () => {
      const { modified, modified_utc, json_ld, ...event } = await site.rest('GET', `${route}/${made.id}`);
      return event;
    };
    const before = await kept();
    const { rows } = await site.agent.call('list_rows', { panel, q: title });
    expect(rows).toMatchObject([{ id: made.id, start_date: '2020-01-01T10:00:00' }]);
    const moved = await apply('set_field', {
      panel,
      id: made.id,
      field: 'end_date',
      value: '2020-01-01T15:00:00+01:00',
    });
    expect(await kept()).toMatchObject({ status: 'draft', end_date: '2020-01-01 15:00:00' });
    const allDay = await apply('save_record', { panel, id: made.id, fields: { all_day: true } });
    await site.undo(allDay, moved);
    expect(await kept()).toEqual(before);
  });
}
