import { pick } from '../../../common/json.ts';
import { Problem } from '../../../common/problem.ts';
import { unknownName } from '../../../common/input/suggest.ts';
import { choiceOf } from '../schema/labels.ts';
import type { PanelAdapter } from './adapter.ts';
import { resourceOf } from './resources.ts';
import { publishingCautions, valuesSet } from './statuses.ts';

/** Where a comment came from. At a save that leaves them out, WordPress puts this computer's in their place. */
export const COMMENT_ORIGIN = ['author_ip', 'author_user_agent'];
const LISTED_STATUSES = ['approved', 'approve', 'hold', 'spam', 'trash', 'all', 'any'];

function usersAddress(advice: string): Problem {
  return new Problem('not_permitted', `Users' e-mail addresses are out of reach, in their comments too. ${advice}`);
}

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
  searchesSecrets: true,
  traits: {
    status: { ...choiceOf(['approved', 'hold', 'spam']), publishes: true },
    author_name: { label: "Author's name" },
    author_email: { label: "Author's e-mail", hint: "A visitor's. It reads as empty where a user wrote the comment." },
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
    if (!query.author_email) return;
    if (query.author && query.author !== '0') throw usersAddress('Filter by author alone.');
    query.author = '0';
  },

  read(record, row) {
    record.driverNotes = { ...record.driverNotes, ...pick(row, COMMENT_ORIGIN) };
    // WordPress copies it from the user's account.
    if (record.values.author && record.values.author_email) record.values.author_email = '';
  },

  forecast(draft, { record }) {
    const set = valuesSet(draft);
    if (set.author_email && (set.author ?? record?.values.author)) throw usersAddress('Leave out author_email.');
    draft.cautions.push(...publishingCautions(draft, record, 'approved'));
  },

  write([{ method, body }], { record }) {
    if (method === 'DELETE') return;
    for (const name of COMMENT_ORIGIN) body[name] = record?.driverNotes?.[name] || undefined;
    if ((body.author ?? record?.values.author) !== 0 && body.author_email === '') body.author_email = undefined;
    // A visitor's comment reads as by the user 0, which WordPress does not take back.
    if (body.author === 0 && record?.values.author === 0) body.author = undefined;
  },
};
