import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { reviewDesk } from '../screens/approvals-setup.ts';
import { lacksChromium } from '../support/browser.ts';
import { startTestStandIn, type TestStandIn } from '../support/stand-in.ts';
import { ALIKE, compareWithSite, picture } from './likeness.ts';

describe.skipIf(lacksChromium)('the Page view beside the page of the demo site', () => {
  let site: TestStandIn;
  beforeAll(async () => void (site = await startTestStandIn()));
  afterAll(() => site?.close());
  const review = reviewDesk(() => site.tokenFile());
  const published = async () =>
    (await site.sql('SELECT * FROM CRM_articles WHERE is_active = 1 AND image > 0 ORDER BY id DESC'))[0]!;
  const compare = (name: string, writes: number[], id: () => unknown) =>
    compareWithSite(review.desk, review.browser, {
      name,
      writes,
      address: async () => `${site.url}/articles/${Number(await id())}`,
    });

  it('matches for an edit of the text', async () => {
    const { id, body } = await published();
    const fields = { body: body!.replace('</p>', ' It\'s "new", <b>חדש</b>.</p>') };
    const write = await review.queue('save_record', { panel: 'articles', id, fields });
    expect(await compare('demo-text', [write], () => id)).toEqual({ ...ALIKE, notes: '' });
  });

  it('matches for a new picture', async () => {
    const { id } = await published();
    const attach = { panel: 'articles', id, field: 'image' };
    const write = await review.queue('import_media', {
      data: (await picture(120)).toString('base64'),
      filename: 'pier.png',
      attach,
    });
    expect(await compare('demo-picture', [write], () => id)).toMatchObject(ALIKE);
  });

  it('matches for a new article', async () => {
    // The date above an article is the borrowed page's.
    await site.sql('UPDATE CRM_articles SET date_created = NOW()');
    const { image } = await published();
    const fields = {
      title: 'המפרשיות חוזרות',
      body: '<p>השיט ייפתח ביום שישי.</p><p>הכניסה חופשית.</p>',
      category_id: 2,
      image,
      is_active: 1,
    };
    const write = await review.queue('save_record', { panel: 'articles', fields });
    const found = await compare('demo-new', [write], async () => (await review.desk.changesOf(write))[0]!.result.id);
    expect(found).toEqual({ ...ALIKE, notes: expect.stringContaining('Drawn in the page of') });
  });
});
