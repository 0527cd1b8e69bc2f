import PQueue from 'p-queue';
import { Problem, SiteUnavailable } from '../../common/problem.ts';
import { linkLost } from '../failures.ts';
import type { Link } from './link.ts';

/** Shared hosts allow an account few connections. */
const MAX_LINKS = 3;
const CLOSE_AFTER_IDLE_MS = 60_000;
const TRUST_IDLE_LINK_MS = 1000;
const PING_LIMIT_MS = 3000;
const SILENCE_MS = 2000;
const STATEMENT_LIMIT_MS = 30_000;

type IdleLink = { link: Link; since: number; timer: NodeJS.Timeout };

async function answersPing(link: Link): Promise<boolean> {
  const timer = setTimeout(() => link.destroy(), PING_LIMIT_MS);
  await link.run('DO 0').catch(() => link.destroy());
  clearTimeout(timer);
  return !link.broken;
}

/** A few links that are opened on demand, checked after a rest, and watched while they work. */
export class LinkPool {
  readonly #open: () => Promise<Link>;
  readonly #queue = new PQueue({ concurrency: MAX_LINKS });
  readonly #busy = new Set<Link>();
  #idle: IdleLink[] = [];
  #closed = false;

  constructor(open: () => Promise<Link>) {
    this.#open = open;
  }

  use<Result>(work: (link: Link) => Promise<Result>): Promise<Result> {
    return this.#queue.add(async () => {
      const link = await this.#take();
      const stopWatching = this.#watch(link);
      try {
        return await work(link);
      } finally {
        stopWatching();
        this.#release(link);
      }
    });
  }

  /** For work that is harmless to repeat: it gets a second try if the link turns out to be gone. */
  async read<Result>(work: (link: Link) => Promise<Result>): Promise<Result> {
    try {
      return await this.use(work);
    } catch (error) {
      if (!(error instanceof Problem && error.code === 'database_link_lost')) throw error;
      this.closeIdle();
      return this.use(work);
    }
  }

  /** Runs one statement without waiting for a turn, on behalf of a link that is stuck. */
  async aside(sql: string): Promise<void> {
    const link = await this.#take();
    const timer = setTimeout(() => link.destroy(), PING_LIMIT_MS);
    try {
      await link.run(sql);
    } finally {
      clearTimeout(timer);
      this.#release(link);
    }
  }

  closeIdle(): void {
    for (const { link, timer } of this.#idle.splice(0)) {
      clearTimeout(timer);
      link.close();
    }
  }

  close(): void {
    this.#closed = true;
    this.closeIdle();
    for (const link of this.#busy) link.destroy();
  }

  async #take(): Promise<Link> {
    if (this.#closed) throw linkLost();
    const link = (await this.#takeIdle()) ?? (await this.#open());
    if (this.#closed) link.close();
    this.#busy.add(link);
    return link;
  }

  async #takeIdle(): Promise<Link | undefined> {
    const idle = this.#idle.pop();
    if (!idle) return undefined;
    clearTimeout(idle.timer);
    // The wall clock, since it goes on while the computer sleeps.
    const isRecent = Date.now() - idle.since < TRUST_IDLE_LINK_MS;
    if (!idle.link.broken && (isRecent || (await answersPing(idle.link)))) return idle.link;
    this.closeIdle();
    return undefined;
  }

  #release(link: Link): void {
    this.#busy.delete(link);
    if (link.broken) return;
    const timer = setTimeout(() => {
      this.#idle = this.#idle.filter((idle) => idle.link !== link);
      link.close();
    }, CLOSE_AFTER_IDLE_MS).unref();
    this.#idle.push({ link, since: Date.now(), timer });
  }

  /** Silence is a slow statement or a dead network. Whether the server answers on another link tells which. */
  #watch(link: Link): () => void {
    const giveUpAt = Date.now() + STATEMENT_LIMIT_MS;
    let bytesSeen = link.bytesRead;
    let working = true;
    let probing = false;
    const probe = async (): Promise<void> => {
      probing = true;
      await this.aside('DO 0').catch((error: Problem) => {
        const isDown = /unreachable|link_lost/.test(error.code);
        if (isDown && working && link.bytesRead === bytesSeen) link.destroy();
      });
      probing = false;
    };
    const timer = setInterval(() => {
      if (Date.now() > giveUpAt)
        link.destroy(new SiteUnavailable('database_timeout', 'The database took too long to answer. Try again later.'));
      else if (probing) return;
      else if (link.bytesRead === bytesSeen) void probe();
      bytesSeen = link.bytesRead;
    }, SILENCE_MS);
    return () => {
      working = false;
      clearInterval(timer);
    };
  }
}
