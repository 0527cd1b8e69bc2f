import { gathering } from '../../../common/pacing/gather.ts';
import { asList, asObject, asText, type JsonObject, isObject } from '../../../common/json.ts';
import { isRefusal, type Problem, SiteUnavailable } from '../../../common/problem.ts';
import { ADAPTERS } from '../adapters/index.ts';
import { resourceOf } from '../adapters/resources.ts';
import { readList } from '../rest/paging.ts';
import type { RestApi } from '../rest/rest-api.ts';
import { plainText } from '../text.ts';
import type { Zone } from '../times.ts';
import type { Catalogue, Resource, SiteIndex } from './shape.ts';

const REUSED_MS = 2000;

function resourcesOf(site: SiteIndex): Resource[] {
  const offered = ADAPTERS.flatMap((adapter) =>
    'panels' in adapter ? adapter.panels(site).map((panel) => Object.assign(panel, { adapter: adapter.name })) : [],
  );
  const byName = Map.groupBy(offered, ({ name }) => name);
  // In the site's own order, which starts with posts and pages.
  const names = [...site.types.map((type) => resourceOf(type).name), ...byName.keys()];
  return [...new Set(names)]
    .flatMap((name) => byName.get(name)?.[0] ?? [])
    .filter(({ route }) => /^[\w/.-]+$/.test(route));
}

export async function currentUser(api: RestApi, fields: string): Promise<JsonObject> {
  const user = await api.get('/wp/v2/users/me', { context: 'edit', _fields: fields });
  if (typeof user.id === 'number') return user;
  const { host } = new URL(api.home);
  throw new SiteUnavailable('not_wordpress', `${host} does not answer as WordPress does. Check the address.`, { host });
}

function zoneOf(index: JsonObject): Zone {
  return { name: asText(index.timezone_string), offsetHours: Number(index.gmt_offset) || 0 };
}

/** The site's time zone as it is now. Calls that come together share a request. */
export function zoneReader(api: RestApi): () => Promise<Zone> {
  return gathering<void, Zone>({ lanes: 1, size: Infinity }, async (questions) => {
    const zone = zoneOf(await api.get('/', { _fields: 'timezone_string,gmt_offset' }));
    return questions.map(() => zone);
  });
}

async function unreachableOn(site: Catalogue, api: RestApi): Promise<Problem[]> {
  const found = ADAPTERS.map(async (adapter) => {
    try {
      return (await adapter.unreachable?.(site, api)) ?? [];
    } catch (error) {
      // A plugin that will not even answer keeps its content from us too.
      if (isRefusal(error)) return [error];
      throw error;
    }
  });
  return (await Promise.all(found)).flat();
}

async function load(api: RestApi): Promise<Catalogue> {
  const edit = { context: 'edit' };
  const asked = currentUser(api, 'id,roles,capabilities');
  const [user, index, types, taxonomies, sample] = await Promise.all([
    asked,
    api.get('/', { _fields: 'name,namespaces,timezone_string,gmt_offset' }),
    api.get('/wp/v2/types', edit),
    api.get('/wp/v2/taxonomies', edit),
    readList(
      api,
      { route: '/wp/v2/posts', paging: 'offset' },
      { ...edit, orderby: 'date', _fields: '_links,acf' },
      { count: 1 },
    ).catch(() => undefined),
    // A refused login explains the others' failures best.
  ]).catch((error: unknown) => asked.then(() => Promise.reject(error)));

  const can = (capability: string): boolean => asObject(user.capabilities)[capability] === true;
  // A network or a constant can withhold a capability that the role lists; a post's links tell the truth.
  const links = sample?.items[0]?._links;
  const keepsHtml = isObject(links) ? 'wp:action-unfiltered-html' in links : can('unfiltered_html');
  const site: SiteIndex = {
    namespaces: asList(index.namespaces).map(asText),
    types: Object.values(types).filter(isObject),
    taxonomies: Object.values(taxonomies).filter(isObject),
    can,
  };
  let unreachable: Promise<Problem[]> | undefined;
  const catalogue: Catalogue = {
    ...site,
    user: { id: Number(user.id), roles: Object.values(user.roles ?? []).map(String), filtersHtml: !keepsHtml },
    title: plainText(index.name),
    zone: zoneOf(index),
    resources: resourcesOf(site),
    hasAcf: sample?.items[0]?.acf !== undefined || site.types.some((type) => 'scf_field_groups' in type),
    unreachable: () => (unreachable ??= unreachableOn(catalogue, api)),
  };
  return catalogue;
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
