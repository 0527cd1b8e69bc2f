import type { List } from '../rest/paging.ts';
import { listOf, type Resource, type Shape } from '../schema/shape.ts';
import type { Adapter, PanelAdapter } from './adapter.ts';
import { authorNames, authors } from './authors.ts';
import { blocks } from './blocks/blocks.ts';
import { bookkeeping } from './bookkeeping.ts';
import { comments } from './comments.ts';
import { customFields } from './custom-fields.ts';
import { media } from './media.ts';
import { menuItems } from './menu-items.ts';
import { acf } from './plugins/acf/acf.ts';
import { contactForms } from './plugins/contact-forms.ts';
import { organisers, venues } from './plugins/events/contacts.ts';
import { events } from './plugins/events/events.ts';
import { menuLanguages, menuLocations } from './plugins/polylang/menu-languages.ts';
import { recordLanguage } from './plugins/polylang/record-language.ts';
import { redirects } from './plugins/redirects.ts';
import { products } from './plugins/woocommerce/products.ts';
import { variations } from './plugins/woocommerce/variations.ts';
import { elementor } from './plugins/elementor/elementor.ts';
import { seoInMeta } from './plugins/seo/in-meta.ts';
import { rankMath } from './plugins/seo/rank-math.ts';
import { yoast } from './plugins/seo/yoast.ts';
import { closedPlugins } from './plugins/unreachable.ts';
import { posts } from './posts/posts.ts';
import { revisions } from './posts/revisions.ts';
import { settings } from './settings.ts';
import { templates } from './templates.ts';
import { terms } from './terms.ts';
import { widgets } from './widgets.ts';

/** Those of particular types come before `posts` and `terms`, which take whatever is left. */
export const ADAPTERS: (Adapter | PanelAdapter)[] = [
  media,
  menuItems,
  templates,
  posts,
  terms,
  comments,
  widgets,
  settings,
  authors,
  revisions,
  customFields,
  authorNames,
  redirects,
  contactForms,
  variations,
  menuLanguages,
  menuLocations,
  recordLanguage,
  acf,
  closedPlugins,
  elementor,
  blocks,
  seoInMeta,
  yoast,
  rankMath,
  // These take over the record's own call where those before them have left nothing in it.
  products,
  events,
  venues,
  organisers,
  bookkeeping,
];

export function ownerOf({ adapter }: Resource): PanelAdapter {
  return ADAPTERS.find(({ name }) => name === adapter) as PanelAdapter;
}

/** The panel's owner, and then the adapters that have joined it. */
export function adaptersOf(shape: Shape): Adapter[] {
  return [ownerOf(shape), ...ADAPTERS.filter(({ name }) => shape.joinedBy.includes(name))];
}

/** The panel's list, read as its adapters say. */
export function recordsList(shape: Shape): List {
  return { ...listOf(shape), reader: adaptersOf(shape).findLast(({ reader }) => reader)?.reader };
}
