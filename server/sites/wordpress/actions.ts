import type { Family } from './schema/catalogue.ts';

type Action = { title: string; status: string; from: string[] };

const ACTIONS: Partial<Record<Family, Action[]>> = {
  post: [
    { title: 'Publish', status: 'publish', from: ['draft', 'pending', 'future', 'private'] },
    { title: 'Submit for review', status: 'pending', from: ['draft'] },
    { title: 'Switch to draft', status: 'draft', from: ['publish', 'pending', 'future', 'private'] },
    { title: 'Make private', status: 'private', from: ['publish', 'draft', 'pending'] },
    { title: 'Restore', status: 'draft', from: ['trash'] },
  ],
  comment: [
    { title: 'Approve', status: 'approved', from: ['hold', 'spam'] },
    { title: 'Unapprove', status: 'hold', from: ['approved'] },
    { title: 'Mark as spam', status: 'spam', from: ['approved', 'hold'] },
    { title: 'Restore', status: 'hold', from: ['trash', 'spam'] },
  ],
};

/** The status changes open to a record; all of the family's where its status is not known. */
export function actionsOf(family: Family, status?: unknown): Action[] {
  return (ACTIONS[family] ?? []).filter(({ from }) => typeof status !== 'string' || from.includes(status));
}

export function actionTitles(family: Family, status?: unknown): string[] {
  return actionsOf(family, status).map(({ title }) => title);
}
