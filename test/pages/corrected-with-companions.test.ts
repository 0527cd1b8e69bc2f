import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { lacksWordPress, startWordPress, type WordPress } from '../support/wordpress.ts';
import { sitesOn } from '../wordpress/stand-ins/site-with.ts';
import { standIn } from '../wordpress/stand-ins/stand-in.ts';
import { picture } from './likeness.ts';

let wp: WordPress;
beforeAll(async () => {
  if (!lacksWordPress) wp = await startWordPress();
});
afterAll(() => wp?.close());

describe.skipIf(lacksWordPress)('what goes along with a change', () => {
  const site = sitesOn(() => wp)('administrator', standIn('redirection'));

  const addPage = (slug: string, parent = 0) =>
    site.rest('POST', '/wp/v2/pages', { title: slug, slug, parent, status: 'publish' });
  const endOf = (link: string) => fetch(link).then(({ status, url }) => `${status} ${new URL(url).pathname}`);
  async function queue(tool: string, input: Record<string, unknown>) {
    const write: number = (await site.agent.call(tool, input)).approval_id;
    const change = (await site.desk.changesOf(write))[0]!.id;
    const correct = (fields?: Record<string, string>) =>
      site.desk.api.approvals.saveCorrection.mutate({ change, correction: fields && { fields } });
    return { write, change, correct };
  }
  const queueMove = (id: number, slug: string) => queue('save_record', { panel: 'pages', id, fields: { slug } });

  it('redirects a page, and those below it, to the address that the reviewer gave', async () => {
    const page = await addPage('about');
    const child = await addPage('team', page.id);
    const { write, correct } = await queueMove(page.id, 'who-we-aer');
    await correct({ slug: 'who-we-are' });
    await site.desk.approve(write);
    expect([await endOf(page.link), await endOf(child.link)]).toEqual(['200 /who-we-are/', '200 /who-we-are/team/']);
  });

  it("goes back to the agent's address with the correction, and takes none that the redirects would hide", async () => {
    const page = await addPage('prices');
    const { write, correct } = await queueMove(page.id, 'rates');
    await expect(correct({ slug: 'prices' })).rejects.toThrow('cannot follow that value');
    await correct({ slug: 'fees' });
    await correct();
    await site.desk.approve(write);
    expect(await endOf(page.link)).toBe('200 /rates/');
  });

  it("holds the redirect back where a colleague's address is kept", async () => {
    const page = await addPage('hours');
    const { write, change } = await queueMove(page.id, 'times');
    await site.rest('POST', `/wp/v2/pages/${page.id}`, { slug: 'opening' });
    await site.desk.approve(write);
    await site.desk.api.approvals.applyOnPresent.mutate({ change, keep: 'theirs' });
    expect((await site.desk.changesOf(write)).map(({ status }) => status)).toEqual(['applied', 'stale']);
  });

  it('removes the redirect when only the move is undone', async () => {
    const page = await addPage('contact');
    const { write, change } = await queueMove(page.id, 'write-to-us');
    await site.desk.approve(write);
    await site.desk.api.history.undo.mutate({ changes: [{ id: change }] });
    expect(await endOf(page.link)).toBe('200 /contact/');
  });

  it("gives the posts the reviewer's alt text, for that picture alone", async () => {
    const files = [await wp.upload('dana.png', await picture(40)), await wp.upload('noa.png', await picture(90))];
    const shown = (...alts: string[]) =>
      files.map(({ source_url }, at) => `<p><img src="${source_url}" alt="${alts[at]}"/></p>`).join('');
    const post = await site.rest('POST', '/wp/v2/posts', { title: 'Crew', content: shown('', ''), status: 'publish' });
    const ids = files.map(({ id }) => id);
    const { write, correct } = await queue('set_field', { panel: 'media', field: 'alt_text', ids, value: 'Noa' });
    await correct({ alt_text: 'Dana' });
    await site.desk.approve(write);
    expect((await site.rest('GET', `/wp/v2/posts/${post.id}?context=edit`)).content.raw).toBe(shown('Dana', 'Noa'));
  });
});
