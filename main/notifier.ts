import { Notification } from 'electron';
import type { Notice } from './notices.ts';

/** An agent queues its writes one by one; only the first of a burst is announced. */
const QUIET_MILLISECONDS = 60_000;

export class Notifier {
  /** One of each kind is on show. The reference also keeps its click handler from being collected. */
  readonly #shown = new Map<string, { notification: Notification; at: number }>();
  readonly #open: (route: string) => void;

  constructor(open: (route: string) => void) {
    this.#open = open;
  }

  show({ kind, title, body, route }: Notice): void {
    if (!Notification.isSupported()) return;
    const earlier = this.#shown.get(kind);
    if (kind === 'queued' && earlier && Date.now() - earlier.at < QUIET_MILLISECONDS) return;
    earlier?.notification.close();

    // Linux's notification servers read the body as markup.
    const plainBody = process.platform === 'linux' ? body.replaceAll('<', '‹') : body;
    const notification = new Notification({ title, body: plainBody });
    notification.on('click', () => this.#open(route));
    notification.show();
    this.#shown.set(kind, { notification, at: Date.now() });
  }
}
