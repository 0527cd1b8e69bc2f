import type { Duplex } from 'node:stream';
import type { Client } from 'ssh2';
import { Problem, SiteUnavailable } from '../../common/problem.ts';
import { linkLost } from '../failures.ts';
import type { SshSettings } from '../settings.ts';

/** Hosts ban an address that keeps failing to log in. */
const PAUSE_AFTER_REFUSAL_MS = 60_000;
const CLOSE_AFTER_IDLE_MS = 5 * 60_000;
const OPEN_LIMIT_MS = 8000;
const ADMINISTRATIVELY_PROHIBITED = 1;
const CONNECT_FAILED = 2;

/** One SSH connection that carries TCP streams. It opens no local port, and logs in again when next needed. */
export class Tunnel {
  readonly #settings: SshSettings;
  #client: Promise<Client> | undefined;
  #refusal: { problem: Problem; until: number } | undefined;
  #openStreams = 0;
  #idleTimer: NodeJS.Timeout | undefined;
  #closed = false;

  constructor(settings: SshSettings) {
    this.#settings = settings;
  }

  async openStream(host: string, port: number): Promise<Duplex> {
    try {
      return await this.#forward(host, port);
    } catch (error) {
      // The connection was dead without our knowing, as after sleep.
      if (error instanceof Problem && error.code === 'database_link_lost') return this.#forward(host, port);
      throw error;
    }
  }

  /** For a check that a person asked for: it tries even if the last login was refused. */
  async logInNow(): Promise<void> {
    this.#refusal = undefined;
    await this.#connected();
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#idleTimer);
    await this.#disconnect();
  }

  async #disconnect(): Promise<void> {
    const pending = this.#client;
    this.#client = undefined;
    (await pending?.catch(() => undefined))?.destroy();
  }

  #connected(): Promise<Client> {
    if (this.#closed) return Promise.reject(linkLost());
    if (this.#refusal && Date.now() < this.#refusal.until) return Promise.reject(this.#refusal.problem);
    if (this.#client) return this.#client;
    const forget = (): void => {
      if (this.#client === pending) this.#client = undefined;
    };
    const pending = this.#logIn(forget);
    pending.catch((problem: Problem) => {
      forget();
      if (problem.code === 'ssh_login_refused') this.#refusal = { problem, until: Date.now() + PAUSE_AFTER_REFUSAL_MS };
    });
    this.#client = pending;
    return pending;
  }

  async #logIn(onGone: () => void): Promise<Client> {
    const { sshLogin } = await import('./ssh-login.ts');
    const client = await sshLogin(this.#settings);
    client.once('end', onGone).once('close', onGone);
    // OpenSSH stalls large replies by 40 ms (Nagle) until a command has been asked for. A refusal does no harm.
    client.exec('exit', (error, channel) => {
      if (!error)
        channel
          .on('error', () => {})
          .resume()
          .end();
    });
    this.#countStreams(0);
    return client;
  }

  #countStreams(change: number): void {
    this.#openStreams += change;
    clearTimeout(this.#idleTimer);
    if (this.#openStreams === 0)
      this.#idleTimer = setTimeout(() => void this.#disconnect(), CLOSE_AFTER_IDLE_MS).unref();
  }

  async #forward(host: string, port: number): Promise<Duplex> {
    const client = await this.#connected();
    return new Promise((resolve, reject) => {
      let isLate = false;
      const timer = setTimeout(() => {
        isLate = true;
        reject(this.#forwardingFailure(CONNECT_FAILED, host, port));
      }, OPEN_LIMIT_MS).unref();
      try {
        client.forwardOut('127.0.0.1', 0, host, port, (error, stream) => {
          clearTimeout(timer);
          if (error) return reject(this.#forwardingFailure((error as { reason?: number }).reason, host, port));
          if (isLate) return void stream.destroy();
          this.#countStreams(1);
          resolve(stream.once('close', () => this.#countStreams(-1)));
        });
      } catch {
        void this.#disconnect();
        reject(linkLost());
      }
    });
  }

  #forwardingFailure(reason: number | undefined, host: string, port: number): Problem {
    const { host: sshHost } = this.#settings;
    if (!reason) return linkLost();
    if (reason === ADMINISTRATIVELY_PROHIBITED)
      return new SiteUnavailable(
        'ssh_forwarding_forbidden',
        `The SSH login works, but ${sshHost} does not let this account open a tunnel to ${host}:${port}. Ask your hosting company to allow TCP forwarding.`,
        { sshHost, host, port },
      );
    return new SiteUnavailable(
      'ssh_target_unreachable',
      `The SSH login works, but nothing answers at ${host}:${port} from ${sshHost}. Check that address as the server sees it.`,
      { sshHost, host, port },
    );
  }
}
