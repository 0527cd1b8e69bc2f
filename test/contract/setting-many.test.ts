import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type Desk, startDesk, type TestAgent } from '../support/desk.ts';
import { type Subject, SUBJECTS } from './subjects.ts';

for (const { name, skipped, start } of SUBJECTS) {
  describe.skipIf(skipped)(`set_field on ${name}`, () => {
    let site: Subject;
    let desk: Desk;
    let auto: TestAgent;
    let panel: string;
    const ids: number[] = [];
    const summaries = () => Promise.all(ids.map(async (id) => (await site.stored(id))!.summary));

    beforeAll(async () => {
      [site, desk] = await Promise.all([start(), startDesk()]);
      auto = await desk.addAgent(await desk.addSite(site.file), { mode: 'auto' });
      panel = site.panel;
      for (const title of ['One', 'Two', 'Three'])
        ids.push((await auto.call('save_record', { panel, fields: { ...site.required, title } })).id);
    });
    afterAll(async () => {
      await desk.close();
      await site.close();
    });

    it('gives one value to many records, in any writable field, and names those that it cannot', async () => {
      const answer = await auto.call('set_field', {
        panel,
        field: site.names.summary,
        ids: [...ids, 987_654],
        value: 'Same',
      });
      expect(answer).toMatchObject({ updated: 3, failed: 1 });
      expect(answer.results.at(-1)).toMatchObject({ id: 987_654, code: 'record_not_found' });
      expect(await summaries()).toEqual(['Same', 'Same', 'Same']);
    });

    it("takes the panel's own table, and refuses another", async () => {
      const { tblID } = await auto.call('list_rows', { panel });
      const edit = { panel, field: 'title', id: ids[0] };
      await auto.call('set_field', { ...edit, value: 'Here', tblID });
      const refusal = await auto.fail('set_field', { ...edit, value: 'Elsewhere', tblID: 'other' });
      expect(refusal).toMatchObject({ code: 'unknown_table', extra: { valid: [tblID] } });
      expect((await site.stored(ids[0]!))!.title).toBe('Here');
    });

    it.each([
      ['a value beside records', () => ({ records: [{ id: ids[0], value: 'a' }], value: 'b' })],
      ['an id beside ids', () => ({ id: ids[0], ids, value: 'b' })],
      ['more than 5,000 ids', () => ({ ids: Array.from({ length: 5001 }, (_, at) => at + 1), value: 'b' })],
    ])('refuses %s', async (_name, rest) => {
      expect((await auto.fail('set_field', { panel, field: 'title', ...rest() })).code).toBe('invalid_input');
    });
  });
}
