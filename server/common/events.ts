import { EventEmitter } from 'node:events';

/** What the screens may have to load again. */
export type Topic =
  | 'writes'
  | 'sites'
  | 'agents'
  | 'activity'
  | 'inbox'
  | 'settings'
  | 'clients'
  | 'imports'
  | 'media'
  | 'pages'
  | 'mirror';

/** Something that deserves a desktop notification. */
export type Alert =
  | { kind: 'queued'; writeId: number; agent: string; title: string }
  | { kind: 'message'; agent: string; text: string };

const ALERTS_KEPT = 50;

export class Events extends EventEmitter<{ changed: [Topic]; alert: [Alert] }> {
  revision = 0;
  readonly #changedAt = new Map<Topic, number>();
  #alerts: { revision: number; alert: Alert }[] = [];

  constructor() {
    super();
    this.setMaxListeners(0);
  }

  changed(topic: Topic): void {
    this.#changedAt.set(topic, ++this.revision);
    this.emit('changed', topic);
  }

  alert(alert: Alert): void {
    this.#alerts = [...this.#alerts.slice(1 - ALERTS_KEPT), { revision: this.revision + 1, alert }];
    this.emit('alert', alert);
    this.changed(alert.kind === 'queued' ? 'writes' : 'inbox');
  }

  since(revision: number): { revision: number; topics: Topic[]; alerts: Alert[] } {
    return {
      revision: this.revision,
      topics: [...this.#changedAt].filter(([, at]) => at > revision).map(([topic]) => topic),
      alerts: this.#alerts.filter((entry) => entry.revision > revision).map((entry) => entry.alert),
    };
  }
}
