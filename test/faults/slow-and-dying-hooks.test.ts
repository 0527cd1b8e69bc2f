import { describe, expect, it, onTestFinished } from 'vitest';
import { faults } from '../support/fault-proxy.ts';
import { isWrite } from '../support/site-writes.ts';
import { lacksWordPress, startWordPress } from '../support/wordpress.ts';
import { useProxiedDesk } from './proxied-desk.ts';

describe.skipIf(lacksWordPress)("WordPress with a plugin's hooks", () => {
  const rig = useProxiedDesk(async () => {
    const site = await startWordPress({ workers: 3 });
    await site.sql('CREATE TABLE saves (post INT)');
    site.addPlugin(`add_action('save_post_post', fn($id) => $GLOBALS['wpdb']->insert('saves', ['post' => $id]), 1);`);
    return { ...site, file: site.siteFile() };
  });
  const onSave = (code: string) => {
    const remove = rig.site.addPlugin(`add_action('save_post_post', function ($id, $post) { ${code} }, 10, 2);`);
    let isOn = true;
    const switchOff = () => {
      if (isOn) remove();
      isOn = false;
    };
    onTestFinished(switchOff);
    return switchOff;
  };

  let nextId = 1000;
  async function posts(count: number) {
    const ids = Array.from({ length: count }, () => nextId++);
    nextId += 1000;
    const columns =
      'ID, post_title, post_author, post_date, post_date_gmt, post_modified, post_modified_gmt, post_content, post_excerpt, to_ping, pinged, post_content_filtered';
    await rig.site.sql(`INSERT INTO wp_posts (${columns}) VALUES ?`, [
      ids.map((id) => [id, 'Old', 1, ...Array(4).fill('2020-01-01'), ...Array(5).fill('')]),
    ]);
    const rowsOf = async (sql: string) => (await rig.site.sql(sql, [ids])).length as number;
    return {
      ids,
      retitle: async () => {
        const records = ids.map((id) => ({ id, value: `New ${id}` }));
        const { approval_id } = await rig.careful.call('set_field', { panel: 'posts', field: 'title', records });
        rig.proxy.reset();
        return approval_id as number;
      },
      retitled: () => rowsOf("SELECT ID FROM wp_posts WHERE ID IN (?) AND post_title LIKE 'New%'"),
      saves: () => rowsOf('SELECT post FROM saves WHERE post IN (?)'),
    };
  }
  const batchSizes = () =>
    rig.proxy.requests.filter(isWrite).map(({ body }) => JSON.parse(String(body)).requests?.length ?? 1);
  const counts = async (write: number) => (await rig.desk.api.approvals.get.query({ write, limit: 1 })).write.counts;

  it('starts small, and stays small while saves are slow', async () => {
    const slow = await posts(8);
    const write = await slow.retitle();
    onSave('usleep(1100000);');
    await rig.desk.approve(write);
    expect([await counts(write), batchSizes()]).toEqual([{ applied: 8 }, [2, 2, 1, 1, 1, 1]]);
    expect(rig.proxy.mostAtOnce).toBeLessThanOrEqual(2);
  });

  it('plans calls that come at once on one read, and sends them in shared batches', async () => {
    const { ids, retitled } = await posts(12);
    await rig.desk.restart();
    const { agents, toolbox } = rig.desk.core;
    const retitle = (id: number) =>
      toolbox.call(
        agents.get(rig.auto.id),
        'set_field',
        { panel: 'posts', field: 'title', id, value: `New ${id}` },
        { address: 'test' },
      );
    expect(await Promise.all(ids.map(retitle))).toMatchObject(
      ids.map((id) => ({ ok: true, data: { id, updated: 1 } })),
    );
    const reads = rig.proxy.requests.flatMap(
      ({ url }) => new URL(url, rig.proxy.url).searchParams.get('include') ?? [],
    );
    expect([reads.includes(ids.join()), batchSizes().slice(0, 2), await retitled()]).toEqual([true, [2, 2], 12]);
  });

  it('sends 50 edits in a few requests once the site has proved quick', async () => {
    await rig.desk.approve(await (await posts(30)).retitle());
    const { ids, retitled } = await posts(50);
    rig.proxy.reset();
    await rig.auto.call('set_field', {
      panel: 'posts',
      field: 'title',
      records: ids.map((id) => ({ id, value: `New ${id}` })),
    });
    expect(await retitled()).toBe(50);
    expect(batchSizes().length).toBeLessThan(25);
  });

  it('reports an insert that was stored before the plugin died, and makes no second', async () => {
    onSave("wp_die('Not allowed', '', 403);");
    const made = await rig.auto.call('save_record', {
      panel: 'posts',
      fields: { title: 'Despite all', status: 'publish' },
    });
    expect(made.site_warning).toContain('Not allowed');
    expect(
      await rig.site.sql("SELECT ID AS id FROM wp_posts WHERE post_title = 'Despite all' AND post_type = 'post'"),
    ).toEqual([{ id: made.id }]);
  });

  it('reports edits that were stored before the plugin died, and undoes them', async () => {
    const { retitle, retitled, saves } = await posts(22);
    const write = await retitle();
    const switchOff = onSave("wp_die('Not allowed', '', 403);");
    await rig.desk.approve(write);
    expect([await counts(write), await retitled(), await saves()]).toEqual([{ applied: 22 }, 22, 22]);
    switchOff();
    await rig.undo(write);
    expect(await retitled()).toBe(0);
  });

  it.each([
    ['dies on one post', "wp_die('Not this one', '', 403);", 50],
    ['runs out of memory every few posts', "ini_set('memory_limit', '64M'); str_repeat('x', 1 << 28);", 7],
  ])('saves each post once when a plugin %s', async (_what, code, every) => {
    await rig.desk.restart();
    const { ids, retitle, retitled, saves } = await posts(50);
    const write = await retitle();
    onSave(`if (($id - ${ids[0]}) % ${every} == 6) { ${code} }`);
    await rig.desk.approve(write);
    expect([await counts(write), await retitled(), await saves()]).toEqual([{ applied: 50 }, 50, 50]);
  });

  it('calls a write failed where the plugin died before the save, and sends the rest of its batch', async () => {
    const { ids, retitle, retitled } = await posts(12);
    const write = await retitle();
    onTestFinished(
      rig.site.addPlugin(
        `add_action('pre_post_update', fn($id) => $id == ${ids[0]} ? wp_die('Locked', '', 403) : null);`,
      ),
    );
    await rig.desk.approve(write);
    expect([await counts(write), await retitled()]).toEqual([{ applied: 11, failed: 1 }, 11]);
    expect((await rig.desk.changesOf(write))[0]!.result.problem?.error).toContain('Locked');
  });

  it('reports the half of a write that an old table took, and undoes that', async () => {
    await rig.site.sql('ALTER TABLE wp_postmeta CONVERT TO CHARACTER SET utf8mb3');
    const { ids, retitled } = await posts(1);
    const answer = await rig.auto.call('save_record', {
      panel: 'posts',
      id: ids[0],
      fields: { title: 'New', 'meta.subtitle': 'Party 🎉' },
    });
    expect(answer).toMatchObject({ not_as_asked: [{ field: 'meta.subtitle', site: 'ignored' }] });
    expect(await retitled()).toBe(1);
    await rig.undo(answer.approval_id);
    expect(await retitled()).toBe(0);
  });

  it('reports what a filter made of a text before the plugin died', async () => {
    const { ids } = await posts(1);
    onTestFinished(
      rig.site.addPlugin("add_filter('excerpt_save_pre', fn($text) => str_replace('rude', 'kind', $text));"),
    );
    onSave("wp_die('Not allowed', '', 403);");
    const answer = await rig.auto.call('save_record', {
      panel: 'posts',
      id: ids[0],
      fields: { title: 'New', excerpt: 'A rude word' },
    });
    expect(answer.not_as_asked).toMatchObject([{ field: 'excerpt', site: 'altered', stored: 'A kind word' }]);
  });

  it('looks for every uncertain change, many in a request', async () => {
    const { ids, retitle } = await posts(130);
    const write = await retitle();
    rig.proxy.inject(faults.cutBefore(), { when: isWrite });
    await rig.desk.approve(write);
    await expect.poll(() => counts(write), { timeout: 40_000 }).toEqual({ uncertain: 130 });
    await rig.site.sql("UPDATE wp_posts SET post_title = CONCAT('New ', ID) WHERE ID IN (?)", [ids.slice(0, 22)]);
    await expect.poll(() => counts(write)).toEqual({ applied: 22, uncertain: 108 });
    rig.proxy.reset();
    await rig.desk.api.approvals.settle.mutate({ write, verdict: 'not_applied' });
    expect(await counts(write)).toEqual({ applied: 22, rejected: 108 });
    expect(rig.proxy.requests.length).toBeLessThan(10);
  });

  it.each(['undo', 'the Restore button'])(
    "brings a post's approved comments back by %s, after the login was saved again",
    async (way) => {
      const [id] = (await posts(1)).ids;
      const comment = await rig.site.rest('POST', '/wp/v2/comments', {
        post: id,
        content: `Restored by ${way}`,
        status: 'approved',
      });
      const write = (await rig.careful.call('delete_record', { panel: 'posts', id })).approval_id;
      await rig.desk.approve(write);
      await rig.desk.api.sites.add.mutate({ file: rig.file(), replacing: rig.auto.site });
      await rig.desk.restart();
      if (way === 'undo') await rig.undo(write);
      else await rig.auto.call('form_action', { panel: 'posts', id, action: 'Restore' });
      expect((await rig.site.rest('GET', `/wp/v2/comments/${comment.id}?context=edit`)).status).toBe('approved');
    },
  );
});
