import { EventEmitter } from 'node:events';

/** What the screens may have to load again. */
export type Topic = 'writes' | 'sites' | 'agents' | 'activity' | 'inbox' | 'settings' | 'clients' | 'imports' | 'media';

/** Something that deserves a desktop notification. */
export type Alert =
  | { kind: 'queued'; writeId: number; agent: string; title: string }
  | { kind: 'message'; agent: string; text: string };

export class Events extends EventEmitter<{ changed: [Topic]; alert: [Alert] }> {
  #revision = 0;
  readonly #changedAt = new Map<Topic, number>();

  constructor() {
    super();
    this.setMaxListeners(0);
  }

  changed(topic: Topic): void {
    this.#changedAt.set(topic, ++this.#revision);
    this.emit('changed', topic);
  }

  since(revision: number): { revision: number; topics: Topic[] } {
    const topics = [...this.#changedAt].filter(([, at]) => at > revision).map(([topic]) => topic);
    return { revision: this.#revision, topics };
  }
}
