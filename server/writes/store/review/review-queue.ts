import type { Operation } from '../../../sites/contract/operation.ts';
import type { Store } from '../../../store/store.ts';
import { IN_DOUBT, type Status, statusIn } from '../../model/change.ts';
import { NAMED_WRITES } from '../write-reader.ts';
import { BLOCKER } from './review-changes.ts';

const SECTIONS = ['attention', 'pending', 'waiting'] as const;

const TROUBLED: Status[] = ['stale', 'failed', ...IN_DOUBT];

export const IS_TROUBLED = statusIn(TROUBLED);

/** One write, or several that make the same replacement, or that are stale for want of the same earlier one. */
export interface QueueCard {
  ids: number[];
  title: string;
  kind: Operation['kind'];
  status: Status;
  size: number;
  createdAt: number;
  blockedBy?: { writeId: number; title: string };
}

export interface QueueGroup {
  key: string;
  section: (typeof SECTIONS)[number];
  runId: number | null;
  agent: string | null;
  site: string;
  reason: string | null;
  cards: QueueCard[];
}

interface OpenWrite extends Omit<QueueCard, 'ids' | 'blockedBy'>, Omit<QueueGroup, 'key' | 'section' | 'cards'> {
  id: number;
  foldKey: string | null;
  blockerId: number | null;
  blockerTitle: string | null;
}

function sectionOf(status: Status): QueueGroup['section'] {
  if (status === 'pending') return 'pending';
  return TROUBLED.includes(status) ? 'attention' : 'waiting';
}

/**
 * Conflicts, then what is to review by run and reason, then what waits to be sent; oldest first within each.
 * `ready` counts the pending changes that can be decided with the site out of reach.
 */
export function reviewQueue(store: Store): { groups: QueueGroup[]; pending: number; ready: number } {
  const rows = store.all<OpenWrite>(
    `SELECT w.id, w.title, w.status, w.size, w.reason, w.run_id AS runId, w.fold_key AS foldKey,
       w.created_at AS createdAt, a.name AS agent, s.name AS site, c.kind, blocker.id AS blockerId, blocker.title AS blockerTitle
     FROM ${NAMED_WRITES}
     CROSS JOIN changes c ON c.write_id = w.id AND c.position = 1
     LEFT JOIN writes blocker ON blocker.id = CASE w.status WHEN 'stale' THEN ${BLOCKER} END
     WHERE w.open ORDER BY w.id`,
  );
  const groups = new Map<string, QueueGroup>();
  const folds = new Map<string, QueueCard>();
  for (const {
    id,
    title,
    kind,
    status,
    size,
    createdAt,
    foldKey,
    runId,
    agent,
    site,
    reason,
    blockerId,
    blockerTitle,
  } of rows) {
    const section = sectionOf(status);
    const isPending = section === 'pending';
    const key = isPending ? `${runId ?? site} ${reason ?? ''}` : section;
    if (!groups.has(key))
      groups.set(key, { key, section, runId: isPending ? runId : null, agent, site, reason, cards: [] });
    const fold = blockerId ? `blocked by ${blockerId}` : isPending && foldKey ? `${foldKey} ${key}` : undefined;
    const twin = fold && folds.get(fold);
    if (twin) {
      twin.ids.push(id);
      twin.size += size;
      continue;
    }
    const blockedBy = blockerId ? { writeId: blockerId, title: blockerTitle ?? '' } : undefined;
    const card = { ids: [id], title, kind, status, size, createdAt, blockedBy };
    groups.get(key)!.cards.push(card);
    if (fold) folds.set(fold, card);
  }
  const counts = store.get<{ pending: number; ready: number }>(
    "SELECT count(*) AS pending, count(*) FILTER (WHERE NOT unread) AS ready FROM changes WHERE status = 'pending'",
  )!;
  const ordered = SECTIONS.flatMap((name) => [...groups.values()].filter(({ section }) => section === name));
  return { groups: ordered, ...counts };
}

export function countNeedingAttention(store: Store): number {
  return store.get<{ total: number }>(`SELECT count(*) AS total FROM writes WHERE ${IS_TROUBLED} AND open`)!.total;
}
