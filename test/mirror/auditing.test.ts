import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type Desk, startDesk } from '../support/desk.ts';
import { photo } from '../support/photos.ts';
import { startTestStandIn, type TestStandIn } from '../support/stand-in.ts';
import { lacksWordPress } from '../support/wordpress.ts';
import { useBlog } from '../writes/wordpress-desk.ts';
import { FIRST_SEEDED, seedPosts } from './subjects.ts';

const idsOf = ({ findings }: any): number[] => findings.map((finding: any) => finding.id ?? finding.storage_id);

describe.skipIf(lacksWordPress)('auditing WordPress', () => {
  const blog = useBlog();
  const audit = async (check: string, more = {}) =>
    (await blog.queued.call('audit_site', { checks: [check], ...more })).checks[check];
  const publish = (fields: object, panel = 'posts') =>
    blog.wp.rest('POST', `/wp/v2/${panel}`, { status: 'publish', ...fields });
  const linking = (...addresses: string[]) => addresses.map((address) => `<a href="${address}">link</a>`).join(' ');

  it('calls a link broken only where a visitor finds no page', async () => {
    const { url } = blog.wp;
    const [live, draft] = [await publish({ title: 'חי' }), await publish({ title: 'Unready', status: 'draft' })];
    const renamed = await publish({ title: 'Renamed', slug: 'first-name' });
    await blog.wp.rest('POST', `/wp/v2/posts/${renamed.id}`, { slug: 'second-name' });
    const file = await blog.wp.upload('map.jpg', await photo(1));
    const broken = [`${url}/?p=${draft.id}`, '/?p=987654', file.source_url.replace('map', 'lost')];
    const sound = [live.link, renamed.link, file.source_url, `${url}/?feed=rss2`, '#top', 'tel:035550100'];
    const { id } = await publish({ title: 'Links', content: linking(...broken, ...sound, 'https://far.example/x') });
    await blog.wp.rest('DELETE', `/wp/v2/posts/${(await publish({ content: linking('/?p=111222') })).id}`);

    const found = await audit('broken_links');
    expect(new Set(found.findings)).toEqual(
      new Set(broken.map((address) => ({ panel: 'posts', id, title: 'Links', field: 'content', address }))),
    );
    await blog.wp.rest('POST', `/wp/v2/posts/${draft.id}`, { status: 'publish' });
    await blog.desk.api.content.refresh.query({ siteId: 1, notBefore: Date.now() });
    expect((await audit('broken_links')).count).toBe(2);
  });

  it('judges no link while the site shows one page for every address', async () => {
    const reopen = blog.wp.addPlugin(
      "add_action('template_redirect', function () { status_header(200); exit('Soon'); }, 0);",
    );
    await publish({ title: 'More links', content: linking('/?p=555666') });
    const found = await audit('broken_links').finally(reopen);
    expect(found).toEqual({ not_checked: expect.stringMatching(/which pages exist/) });
  });

  it('finds pictures with no alternative text, in posts and in the library', async () => {
    const [bare, described] = [
      await blog.wp.upload('a.jpg', await photo(2)),
      await blog.wp.upload('b.jpg', await photo(3)),
    ];
    await blog.wp.rest('POST', `/wp/v2/media/${described.id}`, { alt_text: 'A harbour' });
    const content = `<img src="${bare.source_url}"><img src="${described.source_url}" alt="A harbour">`;
    const { id } = await publish({ title: 'Pictures', content });
    const found = await audit('missing_alt');
    expect(found.findings.filter(({ panel }: any) => panel)).toMatchObject([{ id, address: bare.source_url }]);
    expect(idsOf(found)).toContain(bare.id);
    expect(idsOf(found)).not.toContain(described.id);
  });

  it('lists the files of which no use is found, and does not call them unused', async () => {
    const [featured, counted, idle] = [
      await blog.wp.upload('c.jpg', await photo(4)),
      await blog.wp.upload('d.jpg', await photo(5)),
      await blog.wp.upload('e.jpg', await photo(6)),
    ];
    await publish({ title: 'Atlas', featured_media: featured.id, meta: { page_count: counted.id } }, 'books');
    const { checks, unseen } = await blog.queued.call('audit_site', { checks: ['unused_files'] });
    expect(idsOf(checks.unused_files)).toEqual([idle.id]);
    expect(checks.unused_files.note).toMatch(/not to say that they are unused/);
    expect(unseen.join()).toMatch(/REST API/);
  });

  it('finds titles that differ only in case or quotes, within one panel', async () => {
    const twins = [await publish({ title: 'The “Big” fair' }), await publish({ title: 'the "big" Fair' })];
    await publish({ title: 'The “Big” fair' }, 'pages');
    expect(new Set(idsOf(await audit('duplicate_titles')))).toEqual(new Set(twins.map(({ id }) => id)));
  });

  it('pages through missing excerpts and pictures without repeats, where the type has them', async () => {
    await seedPosts(blog.wp, 200);
    const { id: picture } = await blog.wp.upload('f.jpg', await photo(7));
    await blog.wp.rest('POST', `/wp/v2/posts/${FIRST_SEEDED}`, { excerpt: 'In short', featured_media: picture });
    await blog.wp.rest('DELETE', `/wp/v2/posts/${FIRST_SEEDED + 1}`);
    const rows = await blog.wp.sql(
      "SELECT ID FROM wp_posts WHERE post_type = 'post' AND post_status <> 'trash' AND post_excerpt = '' ORDER BY ID DESC",
    );
    const pages = [await audit('missing_excerpt'), await audit('missing_excerpt', { pgnm: 2 })];
    expect(pages).toMatchObject([{ count: rows.length, panels: ['posts'], has_more: true }, { has_more: false }]);
    expect(pages.flatMap(idsOf)).toEqual(rows.map((row: any) => row.ID));
    const pictures = [await audit('missing_picture'), await audit('missing_picture', { pgnm: 2 })].flatMap(idsOf);
    expect(pictures).toContain(FIRST_SEEDED + 2);
    expect(pictures).not.toContain(FIRST_SEEDED);
  });

  it('says that it has not checked what the site or the agent lacks', async () => {
    expect(await audit('missing_seo')).toEqual({ not_checked: expect.stringMatching(/such a field/) });
    const limited = await blog.desk.addAgent('blog', { allowedTools: ['audit_site', 'list_rows'] });
    const { checks } = await limited.call('audit_site');
    expect(checks).toMatchObject({
      duplicate_titles: { count: 2 },
      missing_excerpt: { not_checked: expect.stringMatching(/get_record/) },
    });
    expect(await limited.fail('audit_site', { checks: ['typos'] })).toMatchObject({
      error: expect.stringMatching(/broken_links/),
    });
  });

  it('answers with as_of while the site is down', async () => {
    const { checks } = await blog.queued.call('audit_site');
    await blog.wp.stop();
    expect(await blog.queued.call('audit_site')).toMatchObject({ checks, as_of: expect.any(String) });
  });
});

describe('auditing the stand-in', () => {
  let site: TestStandIn;
  let desk: Desk;
  beforeAll(async () => void ([site, desk] = await Promise.all([startTestStandIn(), startDesk()])));
  afterAll(() => Promise.all([desk?.close(), site?.close()]));

  it('finds what the database lacks', async () => {
    await site.sql("UPDATE CRM_articles SET summary = '', title = 'Twice' WHERE id IN (2, 5)");
    const agent = await desk.addAgent(await desk.addSite(site.tokenFile()));
    const { checks } = await agent.call('audit_site', { checks: ['missing_excerpt', 'duplicate_titles'] });
    const inArticles = ({ findings }: any) =>
      idsOf({ findings: findings.filter(({ panel }: any) => panel === 'articles') });
    const rows = await site.sql("SELECT id FROM CRM_articles WHERE COALESCE(summary, '') = '' ORDER BY id DESC");
    expect(inArticles(checks.missing_excerpt)).toEqual(rows.map(({ id }) => Number(id)));
    expect(inArticles(checks.duplicate_titles)).toEqual(expect.arrayContaining([2, 5]));
  });

  it('claims nothing by a token that reads only cells', async () => {
    const agent = await desk.addAgent(await desk.addSite(site.tokenFile(site.tokens.withoutSql, 'cells')));
    const { checks } = await agent.call('audit_site');
    expect(checks.duplicate_titles.count).toBeGreaterThanOrEqual(2);
    for (const name of ['missing_excerpt', 'broken_links', 'unused_files'])
      expect(checks[name]).toEqual({ not_checked: expect.stringMatching(/cannot read whole records/) });
  });
});
