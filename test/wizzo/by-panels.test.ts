import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from 'vitest';
import { type FaultProxy, type SeenRequest, startFaultProxy } from '../support/fault-proxy.ts';
import { lacksMariaDb } from '../support/mariadb.ts';
import { startTestStandIn, type TestStandIn } from '../support/stand-in.ts';
import { type Driver, openDriver } from './driver.ts';

describe.skipIf(lacksMariaDb)('the rows that a connection by panels makes', () => {
  let standIn: TestStandIn;
  let proxy: FaultProxy;
  const drivers: Driver[] = [];

  function connect(changes = {}, notes?: Driver['notes']) {
    drivers.push(openDriver({ ...standIn.panelsFile(), url: proxy.url, ...changes }, notes));
    return drivers.at(-1)!;
  }
  const sessions = () =>
    standIn.sql(
      "SELECT *, TIMESTAMPDIFF(SECOND, NOW(), expires_at) AS seconds FROM CRM_adminPanel_sessions WHERE token <> 'colleague'",
    );
  const tokens = () => standIn.sql("SELECT * FROM CRM_adminPanel_mcp_tokens WHERE name LIKE 'Paneldesk%'");
  const events = () => standIn.sql('SELECT title FROM CRM_events ORDER BY id');
  const opensInsert = (seen: SeenRequest) => seen.url.endsWith('/events/insert');

  beforeAll(async () => {
    standIn = await startTestStandIn({ mariadb: true });
    proxy = await startFaultProxy(standIn.url);
    await standIn.sql(
      "INSERT INTO CRM_adminPanel_sessions (admin_id, token, expires_at) VALUES (7, 'colleague', '2020-01-01')",
    );
  });
  afterEach(async () => {
    vi.useRealTimers();
    proxy.reset();
    await Promise.all(drivers.splice(0).map((driver) => driver.close()));
  });
  afterAll(async () => {
    await proxy.stop();
    await standIn.close();
  });

  it('keeps one session and one limited token, and removes only those', async () => {
    const driver = connect();
    await Promise.all([driver.read('articles', 1), driver.read('categories', 1), driver.site.capabilities()]);
    const [session, ...more] = await sessions();
    expect(more).toEqual([]);
    expect(Number(session!.seconds)).toBeLessThanOrEqual(600);
    const [token] = await tokens();
    expect(JSON.parse(token!.allowed_tools!)).toEqual([
      'import_media',
      'delete_media',
      'generate_image',
      'search_media',
    ]);
    expect(token!.expires_at).not.toBeNull();
    await drivers.pop()!.close();
    expect(await standIn.sql('SELECT token FROM CRM_adminPanel_sessions')).toEqual([{ token: 'colleague' }]);
    expect(await tokens()).toEqual([]);
  });

  it('renews its session', async () => {
    const { site } = connect();
    await site.ping();
    const [before] = await sessions();
    await standIn.sql(
      'UPDATE CRM_adminPanel_sessions SET expires_at = DATE_ADD(NOW(), INTERVAL 100 SECOND) WHERE id = ?',
      [before!.id!],
    );
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 400_000 });
    await site.ping();
    const [after] = await sessions();
    expect(after!.token).toBe(before!.token);
    expect(Number(after!.seconds)).toBeGreaterThan(500);
  });

  it.each([
    ['removed', 'DELETE FROM CRM_adminPanel_sessions'],
    ['ended early', "UPDATE CRM_adminPanel_sessions SET expires_at = '2020-01-01'"],
  ])('logs in again when its session was %s', async (_name, statement) => {
    const driver = connect();
    await driver.site.ping();
    await standIn.sql(`${statement} WHERE token <> 'colleague'`);
    expect(await driver.update('articles', 3, { priority: 8 })).toMatchObject({ state: 'done' });
  });

  it('removes what a crash left', async () => {
    const crashed = openDriver({ ...standIn.panelsFile(), url: proxy.url });
    await crashed.site.capabilities();
    await crashed.crash();
    const [left] = await sessions();
    await connect({}, crashed.notes).site.ping();
    expect((await sessions()).map((session) => session.token === left!.token)).toEqual([false]);
    expect(await tokens()).toEqual([]);
  });

  it('makes no row while a guess about the tables fails, and names it', async () => {
    await standIn.sql('ALTER TABLE CRM_adminPanel_sessions ADD fingerprint INT NOT NULL');
    const logged = await standIn.sql('SELECT COUNT(*) FROM CRM_safe_sql_log');
    const driver = connect();
    const checks = await driver.site.check();
    await expect(driver.open('articles')).rejects.toMatchObject({ code: 'wizzo_guess_failed' });
    await drivers.pop()!.close();
    await standIn.sql('ALTER TABLE CRM_adminPanel_sessions DROP fingerprint');
    expect(checks.at(-1)).toMatchObject({ id: 'wizzo_session_table', status: 'failed' });
    expect(checks.at(-1)!.problem!.error).toContain('fingerprint');
    expect(await standIn.sql('SELECT COUNT(*) FROM CRM_safe_sql_log')).toEqual(logged);
    expect(proxy.requests).toEqual([]);
  });

  it.each([
    [{ id: 99 }, 'wizzo_admin_table'],
    [{ id: 7, path: '/manage/' }, 'wizzo_session_login'],
  ])('fails the check for the admin %j', async (admin, id) => {
    expect((await connect({ admin }).site.check()).at(-1)).toMatchObject({ id, status: 'failed' });
  });

  it('reads nothing from the database that the panel would refuse', async () => {
    const panel = await connect().open('categories');
    const { site } = connect({ admin: { id: standIn.editorId } });
    await expect(site.readRecords(panel, [1])).rejects.toMatchObject({ code: 'panel_forbidden' });
  });

  it('respects a product that is off, and goes on with the rest', async () => {
    standIn.settings.mcpProduct = false;
    const { site } = connect();
    const results = [
      await site.capabilities(),
      await site.media.remove(1),
      await site.media.search({ text: 'dunes', limit: 5 }),
    ];
    standIn.settings.mcpProduct = true;
    expect(results).toMatchObject([
      { generatesImages: false },
      { state: 'refused', problem: { code: 'mcp_product_off' } },
      [{ id: 3 }],
    ]);
  });

  it('learns a create-then-edit form from an existing record', async () => {
    expect((await connect().open('events', 'read')).schema.formMode).toBe('create_then_edit');
    expect(proxy.requests.filter(opensInsert)).toEqual([]);
  });

  it('leaves no empty row behind a refused insert', async () => {
    const before = await events();
    expect(await connect().insert('events', { title: 'Bad', starts_at: 'soon' })).toMatchObject({ state: 'refused' });
    expect(await events()).toEqual(before);
  });

  it('never takes an existing record for its own new one', async () => {
    const before = await events();
    proxy.inject(() => ({ status: 302, headers: { location: '/admin/events/edit/1' }, body: '' }), {
      when: opensInsert,
    });
    expect(await connect().insert('events', { title: 'Overwrites' })).toMatchObject({ state: 'refused' });
    expect(await events()).toEqual(before);
  });

  describe('with no record to learn from', () => {
    beforeAll(() => standIn.sql('DELETE FROM CRM_events').then(() => undefined));

    async function crashWhileProbing() {
      const crashed = openDriver({ ...standIn.panelsFile(), url: proxy.url });
      const held = proxy.hold('after', opensInsert);
      const probing = crashed.open('events').catch(() => undefined);
      await held.reached;
      const notes = structuredClone(crashed.notes);
      held.cut();
      await probing;
      await crashed.crash();
      expect(await events()).toHaveLength(1);
      return notes;
    }

    it('probes once, and only when it may', async () => {
      const driver = connect();
      await expect(driver.open('events', 'read')).rejects.toMatchObject({ code: 'schema_not_cached' });
      const { schema } = await driver.open('events');
      expect((await driver.open('events', 'read')).schema).toEqual(schema);
      expect(proxy.requests.filter(opensInsert)).toHaveLength(1);
      expect(await events()).toEqual([]);
    });

    it('removes the row after a crash', async () => {
      await connect({}, await crashWhileProbing()).site.ping();
      expect(await events()).toEqual([]);
    });

    it('leaves a row that someone has filled in since', async () => {
      const notes = await crashWhileProbing();
      await standIn.sql("UPDATE CRM_events SET title = 'Mine now'");
      await connect({}, notes).site.ping();
      expect(await events()).toEqual([{ title: 'Mine now' }]);
    });
  });
});
