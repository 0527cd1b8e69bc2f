import { asObject, asText, type JsonObject } from '../../common/json.ts';
import type { DriverNotes } from '../contract/driver.ts';
import type { RecordId } from '../contract/panel.ts';
import { type RestApi, errorCode, hasSiteCode } from './rest/rest-api.ts';

// Trashing a post hides its comments. WordPress shows them again only when the post is restored from its own
// screens, and the REST API does not tell which of them had been approved, so that is noted beforehand.

const MAX_COMMENTS = 10_000;
const noteKey = (post: unknown): string => `comments of ${String(post)}`;

async function commentsOf(api: RestApi, posts: RecordId[], status: string): Promise<JsonObject[]> {
  const query = { post: posts.join(), status, type: '', orderby: 'id', _fields: 'id,post,status' };
  try {
    return (await api.all('/wp/v2/comments', query, MAX_COMMENTS)).items;
  } catch (error) {
    if (hasSiteCode(error, 'rest_no_route', 'rest_cannot_read_post', 'rest_comment_not_supported_post_type')) return [];
    throw error;
  }
}

export async function noteComments(api: RestApi, notes: DriverNotes, posts: RecordId[]): Promise<void> {
  if (posts.length === 0) return;
  for (const [post, comments] of Map.groupBy(await commentsOf(api, posts, 'any'), ({ post }) => post)) {
    notes.set(noteKey(post), Object.fromEntries(comments.map(({ id, status }) => [asText(id), status])));
  }
}

/** Comments whose earlier status is not known go back to moderation. Answers whether all came back. */
export async function restoreComments(api: RestApi, notes: DriverNotes, post: RecordId): Promise<boolean> {
  const noted = asObject(notes.get(noteKey(post)));
  let isWhole = true;
  for (const { id } of await commentsOf(api, [post], 'post-trashed')) {
    const route = `/wp/v2/comments/${Number(id)}`;
    const origin = await api.get(route, { context: 'edit', _fields: 'author_ip,author_user_agent' }).catch(() => ({}));
    const kept = Object.fromEntries(Object.entries(origin).filter(([, value]) => value));
    const answer = await api.writeJson(route, { _fields: 'id' }, { ...kept, status: noted[asText(id)] ?? 'hold' });
    isWhole &&= errorCode(answer) === undefined;
  }
  if (isWhole) notes.set(noteKey(post), undefined);
  return isWhole;
}
