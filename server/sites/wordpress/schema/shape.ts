import type { Panel } from '../../contract/panel.ts';
import type { HtmlRules } from '../html-filter.ts';
import type { List } from '../rest/paging.ts';
import type { Family, Resource, Zone } from './catalogue.ts';

/** The driver's own facts about a panel, cached with its schema. */
export type Shape = Resource & {
  userId: number;
  zone: Zone;
  /** The `_fields` that read a whole record. */
  readFields: string[];
  /** Fields that WordPress answers as `{raw, rendered}`. */
  rawFields: string[];
  /** What a table row shows; its first is the record's title. */
  cells: string[];
  parameters: string[];
  orders: string[];
  batches: boolean;
  /** Fields whose HTML WordPress filters whenever this user saves the record. */
  filtered: Record<string, HtmlRules>;
};

type Habits = {
  cells: string[];
  /** Selects what a list shows, and everything that can be read. */
  listed?: string;
  readable?: string;
  /** Terms hold the same values in either context, and an author may read them only as a visitor does. */
  context: 'edit' | 'view';
  /** The list is whole: no paging, search or `include`. Ids are text. */
  unpaged?: boolean;
  hasTrash?: boolean;
  /** REST fields that are secret, personal, or a second spelling of another. */
  omitted: string[];
  shownOnly: string[];
};

export const FAMILIES: Record<Family, Habits> = {
  post: {
    cells: ['title', 'status', 'date'],
    listed: 'any',
    readable: 'any,trash',
    context: 'edit',
    hasTrash: true,
    omitted: [],
    shownOnly: ['modified'],
  },
  media: {
    cells: ['title', 'mime_type', 'date'],
    listed: 'inherit,private',
    readable: 'inherit,private',
    context: 'edit',
    omitted: ['status', 'template', 'ping_status'],
    shownOnly: ['mime_type', 'source_url'],
  },
  term: { cells: ['name', 'parent', 'count'], context: 'view', omitted: [], shownOnly: ['count'] },
  comment: {
    cells: ['content', 'author_name', 'post', 'status', 'date'],
    listed: 'all',
    readable: 'any',
    context: 'edit',
    hasTrash: true,
    omitted: ['author_ip', 'author_user_agent'],
    shownOnly: [],
  },
  menu_item: {
    cells: ['title', 'url', 'menus', 'parent', 'menu_order'],
    listed: 'any',
    readable: 'any',
    context: 'edit',
    omitted: [],
    shownOnly: [],
  },
  widget: {
    cells: ['id_base', 'sidebar', 'instance.title', 'instance.text', 'instance.content'],
    context: 'edit',
    unpaged: true,
    hasTrash: true,
    omitted: ['id', 'form_data'],
    shownOnly: [],
  },
  template: {
    cells: ['title', 'area', 'source'],
    context: 'edit',
    unpaged: true,
    omitted: ['theme', 'type', 'status', 'author'],
    shownOnly: ['source', 'has_theme_file'],
  },
};

/** The settings of a widget that are fields of their own, so that their text can be searched and edited in part. */
export const WIDGET_TEXTS = ['title', 'text', 'content'];
/** Where WordPress keeps a removed widget. */
export const INACTIVE_SIDEBAR = 'wp_inactive_widgets';

export function listOf({ route, mark, family, parameters }: Shape): List {
  return { route, mark, paging: FAMILIES[family].unpaged ? 'none' : parameters.includes('offset') ? 'offset' : 'page' };
}

export function shapeOf(panel: Panel): Shape {
  return panel.schema.driverNotes as Shape;
}
