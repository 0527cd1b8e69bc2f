import { pick } from '../../../common/json.ts';
import { unknownName } from '../../../common/input/suggest.ts';
import { choiceOf } from '../schema/labels.ts';
import type { PanelAdapter } from './adapter.ts';
import { resourceOf } from './resources.ts';
import { publishingCautions } from './statuses.ts';

/** Where a comment came from. At a save that leaves them out, WordPress puts this computer's in their place. */
export const COMMENT_ORIGIN = ['author_ip', 'author_user_agent'];
const LISTED_STATUSES = ['approved', 'approve', 'hold', 'spam', 'trash', 'all', 'any'];

export const comments: PanelAdapter = {
  name: 'comment',
  panels: ({ can }) => (can('moderate_comments') ? [resourceOf({ slug: 'comments', name: 'Comments' })] : []),
  cells: ['content', 'author_name', 'post', 'status', 'date'],
  titleField: 'content',
  statuses: { listed: 'all', readable: 'any' },
  trash: 'moves',
  actions: [
    { title: 'Approve', status: 'approved', from: ['hold', 'spam'] },
    { title: 'Unapprove', status: 'hold', from: ['approved'] },
    { title: 'Mark as spam', status: 'spam', from: ['approved', 'hold'] },
    { title: 'Restore', status: 'hold', from: ['trash', 'spam'] },
  ],
  omitted: COMMENT_ORIGIN,
  traits: {
    status: { ...choiceOf(['approved', 'hold', 'spam']), publishes: true },
    author_name: { label: "Author's name" },
    author_email: { label: "Author's e-mail" },
    author_url: { label: "Author's website" },
  },

  describe({ shape }, { site }) {
    shape.readFields.push(...COMMENT_ORIGIN);
    shape.filtered = site.user.filtersHtml ? { content: 'inline' } : {};
  },

  list(query) {
    // WordPress answers an unknown status with an empty list.
    if (!LISTED_STATUSES.includes(String(query.status)))
      throw unknownName('status', String(query.status), LISTED_STATUSES);
    if (query.status === 'approved') query.status = 'approve';
  },

  read(record, row) {
    record.driverNotes = { ...record.driverNotes, ...pick(row, COMMENT_ORIGIN) };
  },

  forecast(draft, { record }) {
    draft.cautions.push(...publishingCautions(draft, record, 'approved'));
  },

  write([{ method, body }], { record }) {
    if (method === 'DELETE') return;
    for (const name of COMMENT_ORIGIN) body[name] = record?.driverNotes?.[name] || undefined;
    // A visitor's comment reads as by the user 0, which WordPress does not take back.
    if (body.author === 0 && record?.values.author === 0) body.author = undefined;
  },
};
