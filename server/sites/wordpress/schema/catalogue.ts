import { asObject, asText, type JsonObject, isObject } from '../../../common/json.ts';
import { SiteUnavailable } from '../../../common/problem.ts';
import type { RestApi } from '../rest/rest-api.ts';
import { plainText } from '../text.ts';

/** Panels of one family share a controller in WordPress, and so its habits. */
export type Family = 'post' | 'media' | 'term' | 'comment' | 'menu_item' | 'widget' | 'template';

export type Resource = {
  name: string;
  title: string;
  family: Family;
  route: string;
  /** What marks a row as this resource's own. */
  mark?: Record<string, string>;
  /** The user may edit only the records that they wrote. */
  ownOnly: boolean;
};

export type Zone = { name: string; offsetHours: number };

export type Catalogue = {
  user: { id: number; roles: string[]; filtersHtml: boolean };
  title: string;
  zone: Zone;
  resources: Resource[];
};

const TYPE_FAMILIES: Record<string, Family> = {
  attachment: 'media',
  nav_menu_item: 'menu_item',
  wp_template: 'template',
  wp_template_part: 'template',
};
/** Design settings that WordPress happens to keep as posts. */
const NOT_CONTENT = /^wp_(global_styles|font_)/;
const REUSED_MS = 2000;

function resourceOf(kind: JsonObject, family: Family, ownOnly: boolean): Resource {
  const name = asText(kind.rest_base) || asText(kind.slug);
  const route = `/${asText(kind.rest_namespace) || 'wp/v2'}/${name}`;
  const marker = { post: 'type', media: 'type', term: 'taxonomy' }[family as string];
  const mark = marker && name !== 'menus' ? { [marker]: asText(kind.slug) } : undefined;
  return { name, title: plainText(kind.name), family, route, mark, ownOnly };
}

export async function currentUser(api: RestApi, fields: string): Promise<JsonObject> {
  const user = await api.get('/wp/v2/users/me', { context: 'edit', _fields: fields });
  if (typeof user.id === 'number') return user;
  const { host } = new URL(api.home);
  throw new SiteUnavailable('not_wordpress', `${host} does not answer as WordPress does. Check the address.`, { host });
}

async function load(api: RestApi): Promise<Catalogue> {
  const edit = { context: 'edit' };
  const asked = currentUser(api, 'id,roles,capabilities');
  const [user, index, types, taxonomies, sample] = await Promise.all([
    asked,
    api.get('/', { _fields: 'name,timezone_string,gmt_offset' }),
    api.get('/wp/v2/types', edit),
    api.get('/wp/v2/taxonomies', edit),
    api.page('/wp/v2/posts', { ...edit, per_page: 1, _fields: 'id,_links' }).catch(() => undefined),
    // A refused login explains the others' failures best.
  ]).catch((error: unknown) => asked.then(() => Promise.reject(error)));

  const can = (capability: unknown): boolean => asObject(user.capabilities)[String(capability)] === true;
  // A network or a constant can withhold a capability that the role lists; a post's links tell the truth.
  const links = sample?.items[0]?._links;
  const keepsHtml = isObject(links) ? 'wp:action-unfiltered-html' in links : can('unfiltered_html');
  const resources = [
    ...Object.values(types)
      .filter(isObject)
      .filter((type) => !NOT_CONTENT.test(asText(type.slug)))
      .map((type) => {
        const family = TYPE_FAMILIES[asText(type.slug)] ?? 'post';
        return resourceOf(type, family, !can(asObject(type.capabilities).edit_others_posts));
      }),
    ...Object.values(taxonomies)
      .filter(isObject)
      .map((taxonomy) => resourceOf(taxonomy, 'term', false)),
    ...(can('moderate_comments') ? [resourceOf({ slug: 'comments', name: 'Comments' }, 'comment', false)] : []),
    ...(can('edit_theme_options') ? [resourceOf({ slug: 'widgets', name: 'Widgets' }, 'widget', false)] : []),
  ];
  return {
    user: { id: Number(user.id), roles: Object.values(user.roles ?? []).map(String), filtersHtml: !keepsHtml },
    title: plainText(index.name),
    zone: { name: asText(index.timezone_string), offsetHours: Number(index.gmt_offset) || 0 },
    resources: resources.filter(({ route }) => /^[\w/.-]+$/.test(route)),
  };
}

/** What this login may edit. Calls that come in a burst, as when every panel is described, share one reading. */
export function catalogueReader(api: RestApi): (maxAgeMs?: number) => Promise<Catalogue> {
  let last: { catalogue: Promise<Catalogue>; at: number } | undefined;
  return (maxAgeMs = REUSED_MS) => {
    if (last && performance.now() - last.at < maxAgeMs) return last.catalogue;
    const catalogue = load(api);
    last = { catalogue, at: performance.now() };
    catalogue.catch(() => (last = undefined));
    return catalogue;
  };
}
