import type { JsonObject } from '../../../common/json.ts';
import type { Problem } from '../../../common/problem.ts';
import type { Panel } from '../../contract/panel.ts';
import type { List } from '../rest/paging.ts';
import type { Zone } from '../times.ts';
import type { HtmlRules } from '../writing/html-filter.ts';

/** What a site says of itself, from which adapters tell whether they apply. */
export type SiteIndex = {
  /** Such as `wp/v2` and `wc/v3`. */
  namespaces: string[];
  types: JsonObject[];
  taxonomies: JsonObject[];
  can: (capability: string) => boolean;
};

export type Resource = {
  name: string;
  title: string;
  /** The one that owns it. */
  adapter: string;
  route: string;
  mark?: List['mark'];
  /** The user may edit only the records that they wrote. */
  ownOnly: boolean;
  hasRevisions?: boolean;
};

export type Catalogue = SiteIndex & {
  user: { id: number; roles: string[]; filtersHtml: boolean };
  title: string;
  zone: Zone;
  resources: Resource[];
  /** ACF has no namespace, and shows itself only on records. */
  hasAcf: boolean;
  /** Asked of the adapters when it is first wanted. */
  unreachable: () => Promise<Problem[]>;
};

/** The driver's own facts about a panel, cached with its schema. */
export type Shape = Resource & {
  /** The other adapters that have a part in it. */
  joinedBy: string[];
  userId: number;
  zone: Zone;
  /** The `_fields` that read a whole record. */
  readFields: string[];
  /** Fields that WordPress answers as `{raw, rendered}`. */
  rawFields: string[];
  /** What a table row shows. */
  cells: string[];
  parameters: string[];
  orders: string[];
  batches: boolean;
  /** Fields whose HTML WordPress filters whenever this user saves the record. */
  filtered: Record<string, HtmlRules>;
  /** What plugins' adapters learnt while describing it, by their names. */
  facts: Record<string, JsonObject>;
  /** In words, what plugins keep from this login anywhere on the site. */
  unreachable?: string[];
};

export function shapeOf(panel: Panel): Shape {
  return panel.schema.driverNotes as Shape;
}

export function listOf({ route, mark, parameters }: Shape): List {
  return { route, mark, paging: (['offset', 'page'] as const).find((name) => parameters.includes(name)) ?? 'none' };
}

/** Splits `meta.price` at its first dot; a key may hold more. */
export function pathOf(name: string): [string, string | undefined] {
  const dot = name.indexOf('.');
  return dot < 0 ? [name, undefined] : [name.slice(0, dot), name.slice(dot + 1)];
}
