import { asObject, asText, type Json, type JsonObject } from '../../../../common/json.ts';
import { unlessRefused } from '../../../../common/problem.ts';
import type { Outcome, RecordRequest } from '../../../contract/operation.ts';
import type { RecordId } from '../../../contract/panel.ts';
import { readList } from '../../rest/paging.ts';
import { type RestApi, errorCode, hasSiteCode } from '../../rest/rest-api.ts';
import { shapeOf } from '../../schema/shape.ts';
import { plainText } from '../../text.ts';
import { COMMENT_ORIGIN } from '../comments.ts';
import { isDeletion } from '../statuses.ts';

// Trashing a post hides its comments. WordPress shows them again only when the post is restored from its own
// screens, and the REST API does not tell which of them had been approved, so that is read beforehand.

const COMMENTS = { route: '/wp/v2/comments', paging: 'offset' } as const;
const COUNT_BLOCK = '/wp/v2/block-renderer/core/post-comments-count';

async function commentsOf(api: RestApi, posts: RecordId[], status: string): Promise<JsonObject[]> {
  if (posts.length === 0) return [];
  try {
    return (await readList(api, COMMENTS, { post: posts.join(), status, type: 'all', _fields: 'post,status,type' }))
      .items;
  } catch (error) {
    if (hasSiteCode(error, 'rest_no_route', 'rest_cannot_read_post', 'rest_comment_not_supported_post_type')) return [];
    throw error;
  }
}

/** For each post that is about to go to the trash, the statuses of its comments by id. */
export async function readCommentStatuses(api: RestApi, requests: RecordRequest[]): Promise<(Json | undefined)[]> {
  const trashed = requests.map((request) =>
    isDeletion(request) && 'id' in request.operation ? Number(request.operation.id) : undefined,
  );
  const all = await commentsOf(
    api,
    trashed.filter((id): id is number => id !== undefined && id > 0),
    'any',
  );
  const byPost = Map.groupBy(all, ({ post }) => post);
  return trashed.map((id) => {
    const own = byPost.get(id);
    return own && Object.fromEntries(own.map((comment) => [asText(comment.id), comment.status]));
  });
}

async function setStatus(api: RestApi, id: Json | undefined, status: Json): Promise<boolean> {
  const route = `${COMMENTS.route}/${Number(id)}`;
  const origin = await api.get(route, { context: 'edit', _fields: COMMENT_ORIGIN.join() }).catch(() => ({}));
  const kept = Object.fromEntries(Object.entries(origin).filter(([, value]) => value));
  return errorCode(await api.writeJson(route, { _fields: 'id' }, { ...kept, status })) === undefined;
}

/**
 * Hiding comments leaves the post's count of approved ones as it was, and from WordPress 6.9 a block shows that count.
 * Where it covers every hidden comment, all had been approved. Editors' notes are not counted.
 */
async function statusesByCount(api: RestApi, post: RecordId, hidden: JsonObject[]): Promise<JsonObject> {
  const counted = hidden.filter(({ type }) => type !== 'note');
  if (counted.length === 0) return {};
  const block = await api.get(COUNT_BLOCK, { context: 'edit', post_id: post }).catch(unlessRefused);
  const wereApproved = plainText(block?.rendered) === String(counted.length);
  return wereApproved ? Object.fromEntries(counted.map(({ id }) => [asText(id), 'approved'])) : {};
}

/** Once a post is out of the trash. Comments whose earlier status is not known go back to moderation. */
export async function restoreComments(
  api: RestApi,
  { panel, record, undoData }: RecordRequest,
  outcome: Outcome,
): Promise<string | undefined> {
  if (!record?.trashed) return undefined;
  const answered = outcome.state === 'done' ? outcome.record?.values : undefined;
  const { status } = answered ?? (await api.get(`${shapeOf(panel).route}/${record.id}`, { _fields: 'status' }));
  if (status === 'trash') return undefined;
  const hidden = await commentsOf(api, [record.id], 'post-trashed');
  const known = undoData ? asObject(undoData) : await statusesByCount(api, record.id, hidden);
  let isWhole = true;
  for (const { id } of hidden) isWhole = (await setStatus(api, id, known[asText(id)] ?? 'hold')) && isWhole;
  if (!isWhole) return 'Some of its comments are still hidden. Tell whoever maintains the site.';
  const unknown = hidden.filter(({ id, type }) => type !== 'note' && !(asText(id) in known)).length;
  return unknown > 0
    ? `${unknown} of its comments now await moderation: which had been approved is not known.`
    : undefined;
}
