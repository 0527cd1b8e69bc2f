import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { paragraph } from '../support/blocks.ts';
import { type Desk, startDesk, type TestAgent } from '../support/desk.ts';
import { type FaultProxy, faults, type SeenRequest, startFaultProxy } from '../support/fault-proxy.ts';
import { lacksWordPress, startWordPress, type WordPress } from '../support/wordpress.ts';
import { picture } from './likeness.ts';

const isVisit = ({ url }: SeenRequest) => !/rest_route|wp-json/.test(url);

describe.skipIf(lacksWordPress)('what visitors to WordPress get', () => {
  let wp: WordPress;
  let proxy: FaultProxy;
  let desk: Desk;
  let agent: TestAgent;
  beforeAll(async () => {
    [wp, desk] = await Promise.all([startWordPress(), startDesk()]);
    proxy = await startFaultProxy(wp.url);
    agent = await desk.addAgent(await desk.addSite(wp.siteFile('admin', { url: proxy.url })));
    desk.core.pages.start();
  });
  afterEach(() => proxy.reset());
  afterAll(() => Promise.all([desk.close(), proxy.stop(), wp.close()]));

  async function publish(slug: string, content = paragraph('The gate opens at nine.'), more = {}, panel = 'posts') {
    const { id } = await wp.rest('POST', `/wp/v2/${panel}`, {
      title: `About ${slug}`,
      slug,
      content,
      status: 'publish',
      ...more,
    });
    return { panel, id: id as number };
  }
  async function apply(tool: string, input: Record<string, unknown>) {
    const write: number = (await agent.call(tool, input)).approval_id;
    await desk.approve(write);
    return write;
  }
  const statusOf = async (write: number) => (await agent.call('approval_status', { ids: [write] })).writes[0];
  async function checked(write: number) {
    await expect.poll(() => desk.core.pages.sightings.check(write)).toBeDefined();
    return statusOf(write);
  }
  const visit = async (path: string) => (await fetch(proxy.url + path)).text();

  it('sees a text whose quotes WordPress has curled, and sends no login for it', async () => {
    const content = paragraph(`The gate's hours -- "ten" to 5... (tm)`);
    const write = await apply('save_record', { ...(await publish('gate')), fields: { content } });
    expect(await checked(write)).toMatchObject({ status: 'applied', visible: true });
    const visits = proxy.requests.filter(isVisit);
    expect(visits.map(({ url }) => url)).toContain('/gate/');
    expect(visits.filter(({ headers }) => headers.authorization ?? headers.cookie)).toEqual([]);
  });

  it('says that a cache hides a change, tells the inbox if it stays so, and takes that back', async () => {
    const post = await publish('cached');
    proxy.inject(faults.cache(), { when: isVisit });
    await visit('/cached/');
    const write = await apply('save_record', { ...post, fields: { content: paragraph('The gate opens') } });
    expect(await checked(write)).toMatchObject({
      visible: false,
      likely_cause: 'cache',
      what_to_do: expect.stringContaining('clear'),
      still_looking: true,
    });
    expect(await desk.api.pages.unseen.query()).toEqual([]);
    for (let look = 0; look < 3; look++) await desk.api.pages.lookAgain.mutate({ write });
    expect(await desk.api.pages.unseen.query()).toMatchObject([{ id: write, unseen: [{ cause: 'cache' }] }]);
    expect((await desk.api.overview.query()).unread).toBe(1);

    proxy.reset();
    expect(await desk.api.pages.lookAgain.mutate({ write })).toMatchObject({ visible: true });
    expect(await desk.api.pages.unseen.query()).toEqual([]);
  });

  it('notices a deleted post that a cache still serves', async () => {
    const [kept, gone] = [await publish('kept'), await publish('gone')];
    proxy.inject(faults.cache(), { when: isVisit });
    await visit('/kept/');
    expect(await checked(await apply('delete_record', kept))).toMatchObject({ visible: false, likely_cause: 'cache' });
    expect(await checked(await apply('delete_record', gone))).toMatchObject({ visible: true });
  });

  it('says nothing of a draft, of a field that no page shows, or of a page that a firewall guards', async () => {
    const draft = await apply('save_record', { panel: 'posts', fields: { title: 'Not yet', content: 'Soon.' } });
    expect(await checked(draft)).not.toHaveProperty('visible');
    const post = await publish('quiet');
    const hidden = await apply('save_record', {
      ...post,
      fields: { 'meta.subtitle': 'Words that the theme leaves out' },
    });
    expect(await checked(hidden)).not.toHaveProperty('visible');
    proxy.inject(faults.firewall(), { when: isVisit });
    expect(await checked(await apply('save_record', { ...post, fields: { title: 'Guarded' } }))).not.toHaveProperty(
      'visible',
    );
  });

  it('looks on the home page for what has no page of its own', async () => {
    const id = `${wp.theme}//footer`;
    const say = (words: string) =>
      apply('save_record', { panel: 'template-parts', id, fields: { content: paragraph(words) }, allow_shrink: true });
    expect(await checked(await say('Call 03-5551234'))).toMatchObject({ visible: true });
    proxy.inject(faults.cache(), { when: isVisit });
    await visit('/');
    expect(await checked(await say('Call 03-5559876'))).toMatchObject({ visible: false, likely_cause: 'cache' });
  });

  it('checks a sample of a large write, and says so', async () => {
    const records = [];
    for (let at = 0; at < 12; at++) records.push({ id: (await publish(`many-${at}`)).id, value: `Renamed ${at}` });
    const write = await apply('set_field', { panel: 'posts', field: 'title', records });
    await expect.poll(() => statusOf(write)).toMatchObject({ visible: true, pages_checked: 'a sample of 10 of 12' });
  });

  it('goes on past a page that does not answer, and does not count it', async () => {
    const ids = [(await publish('barred')).id, (await publish('open')).id];
    proxy.inject(faults.firewall(), { when: ({ url }) => url.startsWith('/barred/') });
    const write = await apply('set_field', { panel: 'posts', field: 'title', ids, value: 'Both renamed' });
    await expect
      .poll(() => statusOf(write))
      .toMatchObject({ visible: true, pages_checked: 'a sample of 1 of 2', still_looking: true });
  });

  it('takes an alt text to the posts that show the picture with none, and undoes all of it', async () => {
    const file = await wp.upload('boat.png', await picture(40));
    const shown = (alt: string, address = file.source_url) =>
      `<!-- wp:image {"id":${file.id}} -->\n<figure class="wp-block-image"><img src="${address}" ${alt} class="wp-image-${file.id}"/></figure>\n<!-- /wp:image -->`;
    const small = file.media_details.sizes.medium.source_url;
    const posts = [
      await publish('empty', shown('alt=""')),
      await publish('none', shown('title="an alt here"', small)),
      await publish('own', shown('alt="Its own words"')),
    ];
    const contents = () =>
      Promise.all(posts.map(async ({ id }) => (await wp.rest('GET', `/wp/v2/posts/${id}?context=edit`)).content.raw));
    const before = await contents();

    const answer = await agent.call('set_field', {
      panel: 'media',
      id: file.id,
      field: 'alt_text',
      value: 'סירה "אדומה" & more',
    });
    expect(answer).toMatchObject({ id: file.id, alt_also_in: { records: 2 } });
    await desk.approve(answer.approval_id);
    const alt = 'alt="סירה &quot;אדומה&quot; &amp; more"';
    expect(await contents()).toEqual([shown(alt), before[1].replace('<img', `<img ${alt}`), before[2]]);
    expect(await visit('/empty/')).toContain(alt);
    expect(await checked(answer.approval_id)).toMatchObject({ visible: true });
    await desk.api.history.undo.mutate({ writes: [answer.approval_id] });
    expect(await contents()).toEqual(before);
  });

  it('warns that a page loses its address, with those below it, and names the links', async () => {
    const page = await publish('about', undefined, {}, 'pages');
    await publish('team', undefined, { parent: page.id }, 'pages');
    await publish('linking', paragraph('<a href="/about/team/">The team</a>'));
    const { cautions, approval_id } = await agent.call('save_record', { ...page, fields: { slug: 'who-we-are' } });
    expect(cautions).toEqual([expect.stringMatching(/\/about\/, \/about\/team\/ will get "not found".*About linking/)]);
    expect(await desk.changesOf(approval_id)).toHaveLength(1);
    // WordPress redirects a post by itself, and nobody has a draft's address.
    for (const record of [await publish('news'), await publish('soon', undefined, { status: 'draft' }, 'pages')])
      expect(await agent.call('save_record', { ...record, fields: { slug: `new-${record.id}` } })).not.toHaveProperty(
        'cautions',
      );
  });
});
