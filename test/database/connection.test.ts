import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { crossesNetworkInClear, usesTls } from '../../server/sql/pool/database-login.ts';
import { lacksMariaDb, run, startMariaDb, type Account, type SqlServer } from '../support/mariadb.ts';
import { sqlServers } from '../support/mysql.ts';
import { startRelay } from '../support/relay.ts';
import { freePort, scratchFolder } from '../support/scratch.ts';
import { closeDatabases, failureOf, open, untilRunning } from './support.ts';

afterEach(closeDatabases);

describe.each(sqlServers)('a direct connection to $flavour', ({ start }) => {
  describe('with a server whose defaults are Latin-1', () => {
    let server: SqlServer;
    let account: Account;
    beforeAll(async () => {
      server = await start(['--character-set-server=latin1', '--init-connect=SET NAMES latin1', '--sql-mode=']);
      account = await server.createDatabase('site');
      await server.query('CREATE TABLE notes (id INT AUTO_INCREMENT PRIMARY KEY, body TEXT)');
    });
    afterAll(() => server.close());

    it('gives every kind of value back exactly', async () => {
      await server.query(`
        CREATE TABLE kinds (text TEXT, big BIGINT UNSIGNED, negative BIGINT, small BIGINT, money DECIMAL(30,10),
          day DATE, moment DATETIME(6), never DATETIME, span TIME, doc JSON, bytes BLOB, words BLOB, flags BIT(10), nothing INT);
        INSERT INTO kinds VALUES ('צה"ל 👩‍👩‍👧', 18446744073709551615, -9007199254740993, 42, 12345678901234567890.0123456789,
          '2026-03-27', '2026-03-27 02:30:00.000001', '0000-00-00 00:00:00', '-838:59:59', '{"n": 9007199254740993}', x'00ff10', 'שלום', b'1000000001', NULL)`);
      expect(await open(account).select('SELECT * FROM kinds')).toEqual([
        {
          text: 'צה"ל 👩‍👩‍👧',
          big: '18446744073709551615',
          negative: '-9007199254740993',
          small: 42,
          money: '12345678901234567890.0123456789',
          day: '2026-03-27',
          moment: '2026-03-27 02:30:00.000001',
          never: '0000-00-00 00:00:00',
          span: '-838:59:59',
          doc: '{"n": 9007199254740993}',
          bytes: '0x00ff10',
          words: 'שלום',
          flags: 513,
          nothing: null,
        },
      ]);
    });

    it('reads floating-point numbers to the last digit', async () => {
      const numbers = [0.30000000000000004, Math.PI * 1e-300, 1.7976931348623157e308, -123456.78901234567, 5e-324];
      const [row] = await open(account).select(`SELECT ${numbers.map((number) => number.toExponential()).join()}`);
      expect(Object.values(row!)).toEqual(numbers);
    });

    it('keeps columns that share a name', async () => {
      const [row] = await open(account).select('SELECT 1 AS id, 2 AS id, 3 AS id_2, 4 AS __proto__');
      expect(JSON.stringify(row)).toBe('{"id":1,"id_3":2,"id_2":3,"__proto__":4}');
    });

    it('writes parameters as text', async () => {
      const database = open(account);
      const body = `ג'ירפה \\'); DROP TABLE notes; -- 🦒`;
      const { insertId, affectedRows } = await database.execute('INSERT INTO ?? (body) VALUES (?)', ['notes', body]);
      expect(affectedRows).toBe(1);
      expect(await server.query('SELECT body FROM notes WHERE id = ?', [insertId])).toEqual([{ body }]);
    });

    it.each([
      ['database_login_refused', () => ({ password: 'not-the-password' })],
      ['database_missing', () => ({ name: 'other' })],
      ['database_missing', () => server.root('other')],
      ['database_unreachable', async () => ({ port: await freePort() })],
    ])('names the cause %s', async (code, change) => {
      const settings = { ...account, ...(await change()) };
      const [result] = await open(settings).check();
      expect(result).toMatchObject({ status: 'failed', problem: { code } });
      expect(JSON.stringify(result)).not.toContain(settings.password);
    });

    it('tells a wrong statement from a broken link', async () => {
      const database = open(account);
      expect(await failureOf(database.select('SELECT * FROM nothing'))).toMatchObject({
        code: 'sql_failed',
        extra: { errno: 1146 },
      });
      expect(await database.select('SELECT 1 AS one')).toEqual([{ one: 1 }]);
    });

    it('comes back after the server restarts', async () => {
      const database = open(account);
      await database.select('SELECT 1');
      await server.stop();
      expect(await failureOf(database.select('SELECT 1'))).toMatchObject({ code: 'database_unreachable' });
      await server.start();
      expect(await database.execute('DO 1')).toMatchObject({ affectedRows: 0 });
    });
  });
});

describe.skipIf(lacksMariaDb)('the network in between', () => {
  const folder = scratchFolder('tls');
  const file = (name: string) => join(folder.path, name);
  let server: SqlServer;
  let account: Account;

  beforeAll(async () => {
    for (const name of ['server', 'stranger'])
      await run('openssl', [
        ...'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=database'.split(' '),
        '-addext',
        'subjectAltName=IP:127.0.0.1',
        '-keyout',
        file(`${name}.key`),
        '-out',
        file(`${name}.pem`),
      ]);
    server = await startMariaDb([`--ssl-cert=${file('server.pem')}`, `--ssl-key=${file('server.key')}`]);
    account = await server.createDatabase('site');
  });
  afterAll(async () => {
    await server.close();
    folder.remove();
  });

  it('encrypts with a certificate that the CA file vouches for', async () => {
    const [status] = await open({ ...account, tls: { caFile: file('server.pem') } }).select(
      "SHOW STATUS LIKE 'Ssl_version'",
    );
    expect(status?.Value).toMatch(/^TLSv1\.[23]/);
  });

  it.each([
    ['database_tls_untrusted', { tls: true }],
    ['database_tls_untrusted', { tls: { caFile: file('stranger.pem') } }],
    ['database_tls_untrusted', { tls: { caFile: file('server.pem') }, host: 'localhost' }],
    ['ca_file_invalid', { tls: { caFile: file('server.key') } }],
    ['ca_file_unreadable', { tls: { caFile: file('missing.pem') } }],
  ])('sends no login on %s', async (code, change) => {
    const relay = await startRelay(server.port);
    relay.sent = [];
    expect(await failureOf(open({ ...account, port: relay.port, ...change }).select('SELECT 1'))).toMatchObject({
      code,
    });
    expect(Buffer.concat(relay.sent).includes(account.user)).toBe(false);
    await relay.close();
  });

  it('never falls back to a connection without TLS', async () => {
    const plain = await startMariaDb();
    const failure = await failureOf(open({ ...plain.root('mysql'), tls: true }).select('SELECT 1'));
    await plain.close();
    expect(failure.code).toBe('database_tls_missing');
  });

  it('asks for TLS on the way to another machine, unless told not to', () => {
    const remote = { ...account, host: 'db.example.invalid' };
    expect([usesTls(remote), usesTls({ ...remote, host: '127.0.0.1.example.invalid' }), usesTls(account)]).toEqual([
      true,
      true,
      false,
    ]);
    expect(usesTls({ ...remote, host: '127.0.0.999' })).toBe(true);
    expect([crossesNetworkInClear(remote), crossesNetworkInClear({ ...remote, tls: false })]).toEqual([false, true]);
  });

  it('replaces a link that went silent while it rested', async () => {
    const relay = await startRelay(server.port);
    const database = open({ ...account, port: relay.port });
    await database.select('SELECT 1');
    relay.freeze();
    await new Promise((resolve) => setTimeout(resolve, 1100));
    expect(await database.execute('DO 1')).toMatchObject({ affectedRows: 0 });
    await relay.close();
  });

  it('gives up on a statement when the network dies under it, but not on one that is only slow', async () => {
    const relay = await startRelay(server.port);
    const slow = open(account).select('SELECT SLEEP(5) AS slow');
    const lost = failureOf(open({ ...account, port: relay.port }).execute('DO SLEEP(1.5)'));
    await untilRunning(server, 'DO SLEEP(1.5)');
    relay.freeze();
    relay.swallowsNew = true;
    expect((await lost).code).toBe('database_link_lost');
    expect(await slow).toEqual([{ slow: 0 }]);
    await relay.close();
  });
});
