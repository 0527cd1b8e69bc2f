import { batches } from '../../../common/pacing/batches.ts';
import { asList, asObject, asText, type JsonObject } from '../../../common/json.ts';
import { isCrash, isRefusal } from '../../../common/problem.ts';
import type { MediaItem, UnlistedValue } from '../../contract/media-store.ts';
import { newestRevision } from '../adapters/posts/autosaves.ts';
import { readList } from '../rest/paging.ts';
import { MAX_PER_PAGE, type Query, type RestApi } from '../rest/rest-api.ts';
import type { Catalogue, Resource } from '../schema/shape.ts';
import { MEDIA_LIST } from './file-feed.ts';
import { plainText } from '../text.ts';

/** WordPress lists autosaves only post by post, at a request each. */
const RECENT_POSTS = 100;
const NEWEST_REVISIONS = 10;
const WITHOUT_REVISIONS = 3;
const EMBLEMS = ['site_logo', 'site_icon'];

type Post = { resource: Resource; row: JsonObject };

const linkOf = ({ row }: Post, name: string): JsonObject | undefined =>
  asList(asObject(row._links)[name]).map(asObject)[0];

function noneIfClosed(error: unknown): { items: JsonObject[] } {
  if (isRefusal(error) && !isCrash(error)) return { items: [] };
  throw error;
}

async function postsOf(api: RestApi, { user }: Catalogue, resource: Resource, asked: Query): Promise<Post[]> {
  const author = resource.ownOnly ? user.id : undefined;
  const query = { context: 'edit', status: 'any', author, _fields: 'id,title.raw,modified_gmt,_links', ...asked };
  const list = { route: resource.route, mark: resource.mark, paging: 'offset' } as const;
  const { items } = await readList(api, list, query, { count: RECENT_POSTS }).catch(noneIfClosed);
  return items.map((row) => ({ resource, row }));
}

/** The posts in whose editor these files were uploaded. */
async function parentIds(api: RestApi, files: MediaItem[]): Promise<number[]> {
  const lists = batches(files, MAX_PER_PAGE).map((run) =>
    readList(api, MEDIA_LIST, { include: run.map(({ id }) => Number(id)).join(), _fields: 'id,post' }),
  );
  return [...new Set((await Promise.all(lists)).flatMap(({ items }) => items.map(({ post }) => Number(post))))].filter(
    Boolean,
  );
}

async function postsBeingEdited(api: RestApi, site: Catalogue, files: MediaItem[]): Promise<Post[]> {
  const edited = site.types.filter(({ supports }) => asObject(supports).editor).map(({ slug }) => slug);
  const resources = site.resources.filter(({ mark }) => edited.includes(mark?.type));
  const inEach = (query: Query): Promise<Post[][]> =>
    Promise.all(resources.map((one) => postsOf(api, site, one, query)));
  const [recent, parents] = await Promise.all([
    inEach({ orderby: 'modified', order: 'desc' }),
    parentIds(api, files).then((ids) => (ids.length > 0 ? inEach({ include: ids.slice(0, RECENT_POSTS).join() }) : [])),
  ]);
  const revised = recent
    .flat()
    .filter(({ row }) => newestRevision(row))
    .sort((a, b) => newestRevision(b.row) - newestRevision(a.row));
  const unrevised = recent.flatMap((posts) =>
    posts.filter((post) => !linkOf(post, 'version-history')).slice(0, WITHOUT_REVISIONS),
  );
  const posts = [...parents.flat(), ...revised.slice(0, NEWEST_REVISIONS), ...unrevised];
  return [...new Map(posts.map((post) => [post.row.id, post])).values()];
}

async function autosavedIn(api: RestApi, { resource, row }: Post): Promise<UnlistedValue[]> {
  const list = { route: `${resource.route}/${Number(row.id)}/autosaves`, paging: 'none' } as const;
  const query = { context: 'edit', _fields: 'modified_gmt,content.raw,excerpt.raw,meta' };
  const { items } = await readList(api, list, query).catch(noneIfClosed);
  const place = {
    panel: resource.name,
    id: Number(row.id),
    title: plainText(asObject(row.title).raw),
    field: 'autosave',
  };
  return items
    .filter((autosave) => asText(autosave.modified_gmt) >= asText(row.modified_gmt))
    .flatMap(({ content, excerpt, meta }) => [
      asObject(content).raw,
      asObject(excerpt).raw,
      ...Object.values(asObject(meta)),
    ])
    .flatMap((value) => (value ? { ...place, value, role: 'document' } : []));
}

/** The site's logo and icon, and the unsaved work on the posts that are likeliest to hold these files. */
export async function unlistedValues(api: RestApi, site: Catalogue, files: MediaItem[]): Promise<UnlistedValue[]> {
  const [index, posts] = await Promise.all([
    api.get('/', { _fields: EMBLEMS.join() }),
    postsBeingEdited(api, site, files),
  ]);
  const emblems = EMBLEMS.map((field): UnlistedValue => ({
    panel: 'settings',
    id: field,
    title: site.title,
    field,
    value: index[field] ?? null,
    role: 'file',
  }));
  return [...emblems, ...(await api.bulk.addAll(posts.map((post) => () => autosavedIn(api, post)))).flat()];
}
