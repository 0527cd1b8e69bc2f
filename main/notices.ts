import type { Alert } from '../server/common/events.ts';
import { shorten } from '../server/common/text.ts';
import type { Words } from './words.ts';

/** macOS shows no more than 256 bytes, and a Hebrew letter takes two. */
const MAX_BODY_LENGTH = 120;

export interface Notice {
  kind: Alert['kind'];
  title: string;
  body: string;
  route: string;
}

/** One notice for each message, and one for all the writes, so that fifty edits do not ring fifty times. */
export function noticesFor(alerts: Alert[], pending: number, words: Words): Notice[] {
  const notices: Notice[] = alerts
    .filter((alert) => alert.kind === 'message')
    .map(({ kind, agent, text }) => ({
      kind,
      title: words.messageFrom(agent),
      body: shorten(text, MAX_BODY_LENGTH),
      route: '#/inbox',
    }));
  const [first, ...others] = alerts.filter((alert) => alert.kind === 'queued');
  if (first && pending > 0) {
    const body = others.length > 0 ? words.pending(pending) : shorten(first.title, MAX_BODY_LENGTH);
    notices.push({ kind: first.kind, title: words.asks(first.agent), body, route: `#/approvals/${first.writeId}` });
  }
  return notices;
}
