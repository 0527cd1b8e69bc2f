import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { connect, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import * as fc from 'fast-check';
import ssh2 from 'ssh2';
import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from 'vitest';
import type { SshSettings } from '../../server/sql/settings.ts';
import { readKeyFile } from '../../server/sql/ssh/key-file.ts';
import { lacksMariaDb, run, startMariaDb, type Account, type SqlServer } from '../support/mariadb.ts';
import { findProgram, lacks } from '../support/programs.ts';
import { freePort } from '../support/scratch.ts';
import { lacksNssWrapper, lacksSshd, startSshd, type Sshd } from '../support/sshd.ts';
import { closeDatabases, failureOf, open, untilRunning } from './support.ts';

const lacksPuttygen = lacks('puttygen', findProgram('puttygen'));
const PASSPHRASE = 'סיסמה with spaces';

describe.skipIf(lacksMariaDb || lacksSshd)('a database behind SSH', () => {
  let server: SqlServer;
  let sshd: Sshd;
  let account: Account;

  const through = (ssh: Partial<SshSettings> = {}, change = {}) =>
    open({ ...account, ssh: { ...sshd.settings, ...ssh }, ...change });
  const greeting = async (database: ReturnType<typeof open>) =>
    (await database.select("SELECT 'שלום' AS word"))[0]?.word;
  const problemOf = async (database: ReturnType<typeof open>) => (await database.check()).at(-1)?.problem;

  beforeAll(async () => {
    [server, sshd] = await Promise.all([startMariaDb(), startSshd()]);
    account = await server.createDatabase('site');
    await server.query('CREATE TABLE visits (n INT) ENGINE=MyISAM');
  });
  afterEach(async () => {
    vi.unstubAllEnvs();
    await closeDatabases();
  });
  afterAll(() => Promise.all([server.close(), sshd.close()]));

  describe('logging in', () => {
    it.each([
      ['OpenSSH Ed25519', '-t ed25519 -a 2'],
      ['OpenSSH RSA', '-t rsa -b 2048 -a 2'],
      ['PEM RSA', '-t rsa -b 2048 -m PEM'],
      ['PEM ECDSA', '-t ecdsa -m PEM'],
      ['PKCS #8 ECDSA', '-t ecdsa -b 384 -m PKCS8'],
    ])('takes a locked %s key', async (_name, options) => {
      const keyFile = await sshd.addKey('key', options.split(' '), PASSPHRASE);
      expect(await greeting(through({ keyFile, passphrase: PASSPHRASE }))).toBe('שלום');
      expect((await problemOf(through({ keyFile })))?.code).toBe('key_passphrase_needed');
      expect((await problemOf(through({ keyFile, passphrase: 'other' })))?.code).toBe('key_passphrase_wrong');
    });

    const puttyKeys = ['ed25519', 'ecdsa', 'rsa'].flatMap((type) =>
      [2, 3].flatMap((version) => ['', PASSPHRASE].map((passphrase) => ({ type, version, passphrase }))),
    );
    it.skipIf(lacksPuttygen).each(puttyKeys)(
      'takes a PuTTY $type key of version $version with the passphrase $passphrase',
      async ({ type, version, passphrase }) => {
        const keyFile = join(sshd.folder, 'key.ppk');
        writeFileSync(`${keyFile}.phrase`, passphrase);
        const source = await sshd.addKey('key', ['-t', type, ...(type === 'rsa' ? ['-b', '2048'] : [])]);
        const options = ['--new-passphrase', `${keyFile}.phrase`, '--ppk-param', `version=${version},passes=2`];
        await run('puttygen', [source, '-P', '-C', 'המפתח שלי', '-o', keyFile, ...options]);
        expect(await greeting(through({ keyFile, passphrase }))).toBe('שלום');
        const other = await problemOf(through({ keyFile, passphrase: 'other' }));
        expect(other?.code).toBe(passphrase ? 'key_passphrase_wrong' : undefined);
      },
    );

    it.skipIf(lacksPuttygen)('reads a damaged PuTTY key as itself or not at all', async () => {
      const path = join(sshd.folder, 'damaged.ppk');
      await run('puttygen', [sshd.settings.keyFile, '-o', path]);
      const whole = readFileSync(path, 'latin1');
      const original = (await readKeyFile(path)).getPrivatePEM();
      await fc.assert(
        fc.asyncProperty(fc.nat(whole.length), fc.nat(8), fc.string({ maxLength: 3 }), async (at, lost, added) => {
          writeFileSync(path, whole.slice(0, at) + added + whole.slice(at + lost), 'latin1');
          const read = await readKeyFile(path).then(
            (key) => key.getPrivatePEM(),
            (error) => error.code,
          );
          expect([original, 'key_file_invalid']).toContain(read);
        }),
        { seed: 7, numRuns: 200 },
      );
    });

    it('takes a key saved by a Windows editor, at a path pasted in quotes', async () => {
      const path = join(sshd.folder, 'המפתח שלי.txt');
      writeFileSync(path, `\ufeff\r\n${readFileSync(sshd.settings.keyFile, 'utf8').replaceAll('\n', ' \r\n')}\r\n`);
      for (const keyFile of [`"${path}"`, `\u202a'${path}' `])
        expect(await greeting(through({ keyFile }))).toBe('שלום');
    });

    it.each([
      ['key_file_public', 'user.pub'],
      ['key_file_invalid', 'sshd_config'],
      ['key_file_unreadable', 'missing'],
    ])('explains %s', async (code, name) => {
      expect((await problemOf(through({ keyFile: join(sshd.folder, name) })))?.code).toBe(code);
    });

    it('uses the SSH agent', async () => {
      const socket = join(sshd.folder, 'agent');
      const agent = spawn('ssh-agent', ['-D', '-a', socket], { stdio: 'ignore' });
      try {
        await vi.waitUntil(() => existsSync(socket), 30_000);
        vi.stubEnv('SSH_AUTH_SOCK', socket);
        expect((await problemOf(through({ keyFile: undefined, agent: true })))?.code).toBe('ssh_login_refused');
        await run('ssh-add', [await sshd.makeKey('stranger'), sshd.settings.keyFile]);
        expect(await greeting(through({ keyFile: undefined, agent: true }))).toBe('שלום');
      } finally {
        agent.kill();
      }
      vi.stubEnv('SSH_AUTH_SOCK', '');
      expect((await problemOf(through({ keyFile: undefined, agent: true })))?.code).toBe('ssh_agent_missing');
    });

    it.skipIf(lacksNssWrapper())('logs in to OpenSSH by password', async ({ onTestFinished }) => {
      const login = { user: 'paneldesk-guest', password: PASSPHRASE };
      const host = await startSshd([], login);
      onTestFinished(() => host.close());
      const settings = { ...host.settings, ...login, keyFile: undefined };
      expect(await greeting(through(settings))).toBe('שלום');
      expect(await greeting(through({ ...settings, keyFile: await host.makeKey('stranger') }))).toBe('שלום');
      expect((await problemOf(through({ ...settings, password: 'other' })))?.code).toBe('ssh_login_refused');
    });

    // This server is ssh2's, which shows what it was sent. OpenSSH has keyboard-interactive logins only through PAM.
    it.each(['password', 'keyboard-interactive'] as const)(
      'sends a password by %s, and only to the pinned host',
      async (method) => {
        const received: string[] = [];
        const host = new ssh2.Server({ hostKeys: [readFileSync(join(sshd.folder, 'host_ed25519'))] }, (client) => {
          client.on('error', () => {});
          client.on('authentication', (attempt) => {
            const judge = (typed = '') =>
              received.push(typed) && typed === PASSPHRASE ? attempt.accept() : attempt.reject();
            if (attempt.method !== method) attempt.reject([method]);
            else if (attempt.method === 'password') judge(attempt.password);
            else attempt.prompt([{ prompt: 'Password:', echo: false }], ([typed]) => judge(typed));
          });
          client.on('tcpip', (accept) => {
            const stream = accept();
            stream.pipe(connect(server.port, '127.0.0.1').on('error', () => {})).pipe(stream);
          });
        });
        await once(host.listen(0, '127.0.0.1'), 'listening');
        const login = { port: (host.address() as AddressInfo).port, keyFile: undefined, password: PASSPHRASE };

        expect((await problemOf(through({ ...login, hostKey: undefined })))?.code).toBe('host_key_unknown');
        expect((await problemOf(through({ ...login, hostKey: 'SHA256:other' })))?.code).toBe('host_key_changed');
        expect(received).toEqual([]);
        expect(await greeting(through(login))).toBe('שלום');
        expect((await problemOf(through({ ...login, password: 'other' })))?.code).toBe('ssh_login_refused');
        host.close();
      },
    );

    it('does not keep trying a login that was refused, until a person checks again', async () => {
      const keyFile = await sshd.makeKey('late');
      const database = through({ keyFile });
      expect((await failureOf(greeting(database))).code).toBe('ssh_login_refused');
      const { connections } = sshd.relay;
      await failureOf(greeting(database));
      expect(sshd.relay.connections).toBe(connections);
      sshd.authorize(readFileSync(`${keyFile}.pub`, 'utf8'));
      expect((await database.check()).map(({ status }) => status)).toEqual(['passed', 'passed']);
    });
  });

  it('tells each step of the way apart', async () => {
    const keyFile = await sshd.makeKey('confined');
    sshd.authorize(`no-port-forwarding ${readFileSync(`${keyFile}.pub`, 'utf8')}`);
    const databases = [
      through({ port: await freePort() }),
      through({ keyFile }),
      through({}, { port: await freePort() }),
      through({}, { password: 'other' }),
      through({}, { name: 'other' }),
    ];
    expect((await Promise.all(databases.map(problemOf))).map((problem) => problem?.code)).toEqual([
      'ssh_unreachable',
      'ssh_forwarding_forbidden',
      'database_unreachable',
      'database_login_refused',
      'database_missing',
    ]);
  });

  it('works for an account that may run no commands', async () => {
    const strict = await startSshd(['MaxSessions 0']);
    const word = await greeting(through(strict.settings));
    await strict.close();
    expect(word).toBe('שלום');
  });

  it('carries parallel queries and other streams on one SSH connection', async () => {
    const { connections } = sshd.relay;
    const database = through();
    await Promise.all(Array.from({ length: 10 }, () => greeting(database)));
    const [hello] = await once(await database.openStream!('127.0.0.1', server.port), 'data');
    expect(String(hello)).toContain('MariaDB');
    expect(sshd.relay.connections).toBe(connections + 1);
  });

  describe('when the link breaks', () => {
    it('repeats a read that was cut', async () => {
      const reading = through().select('SELECT SLEEP(1) AS slept');
      await untilRunning(server, 'AS slept');
      sshd.relay.cut();
      expect(await reading).toEqual([{ slept: 0 }]);
    });

    it('never repeats a write that was cut', async () => {
      const database = through();
      const writing = failureOf(database.execute('INSERT INTO visits SELECT SLEEP(1)'));
      await untilRunning(server, 'INSERT INTO visits');
      sshd.relay.cut();
      expect((await writing).code).toBe('database_link_lost');
      // The server may finish the statement or drop it.
      expect((await database.select('SELECT COUNT(*) AS n FROM visits'))[0]?.n).toBeLessThan(2);
      expect(await server.query("SHOW GLOBAL STATUS LIKE 'Com_insert_select'")).toMatchObject([{ Value: '1' }]);
    });

    it('notices a link that went silent, as after sleep', async () => {
      const database = through();
      await greeting(database);
      sshd.relay.freeze();
      expect(await greeting(database)).toBe('שלום');
    });

    it('comes back after the SSH server restarts', async () => {
      const database = through();
      await greeting(database);
      await sshd.stop();
      expect((await failureOf(greeting(database))).code).toBe('ssh_unreachable');
      await sshd.start();
      expect(await greeting(database)).toBe('שלום');
    });
  });

  describe('the host key', () => {
    it('is shown for the user to accept', async () => {
      expect(await problemOf(through({ hostKey: undefined }))).toMatchObject({
        code: 'host_key_unknown',
        extra: { fingerprint: sshd.settings.hostKey },
      });
    });

    it('may be any of the keys that the server has', async () => {
      expect(await greeting(through({ hostKey: await sshd.fingerprint('ecdsa') }))).toBe('שלום');
    });

    it('is refused once it changes', async () => {
      const database = through();
      await greeting(database);
      const fingerprint = await sshd.changeHostKey();
      expect(await failureOf(greeting(database))).toMatchObject({ code: 'host_key_changed', extra: { fingerprint } });
      expect(await greeting(through({ hostKey: fingerprint }))).toBe('שלום');
    });
  });
});
