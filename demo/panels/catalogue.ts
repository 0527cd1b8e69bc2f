import type { Button, Column, Options, Panel } from './definition.ts';

const KINDS = { news: 'News', opinion: 'Opinion', guide: 'Guide' };
const LANGUAGES = { he: 'עברית', en: 'English' };
const TITLE_COLUMN: Column = { field: 'title', title: 'Title', editable: true };
const CREATED_COLUMN: Column = { field: 'date_created', title: 'Created' };
const STATUS_COLUMN: Column = {
  field: 'is_active',
  title: 'Status',
  editable: true,
  select_options: { 0: 'Draft', 1: 'Published' },
};
const PUBLISHING: Button[] = [
  { title: 'Publish', func: 'publish', shownFor: (record) => record.is_active !== '1', sets: { is_active: '1' } },
  { title: 'Unpublish', func: 'unpublish', shownFor: (record) => record.is_active === '1', sets: { is_active: '0' } },
];

export function slugOf(title: string): string {
  return (title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join('-');
}

const articles: Panel = {
  name: 'articles',
  title: 'Articles · כתבות',
  create: 'insert',
  table: {
    name: 'CRM_articles',
    hasDelete: true,
    search: ['title', 'summary', 'body'],
    columns: [
      TITLE_COLUMN,
      { field: 'summary', title: 'Summary', isHtml: true },
      { field: 'category_id', title: 'Category' },
      { field: 'kind', title: 'Kind', editable: true, select_options: KINDS },
      STATUS_COLUMN,
      { field: 'priority', title: 'Priority', editable: true },
      { field: 'views', title: 'Views' },
      CREATED_COLUMN,
    ],
  },
  form: {
    page: 'insert',
    buttons: PUBLISHING,
    fields: [
      { name: 'title', title: 'Title', type: 'text', required: true },
      { name: 'slug', title: 'Address', type: 'text' },
      { name: 'summary', title: 'Summary', type: 'editor' },
      { name: 'body', title: 'Body', type: 'editor' },
      { name: 'category_id', title: 'Category', type: 'select', optionsFrom: 'CRM_categories', required: true },
      { name: 'kind', title: 'Kind', type: 'select', options: KINDS },
      { name: 'lang', title: 'Language', type: 'select', options: LANGUAGES },
      { name: 'priority', title: 'Priority', type: 'number' },
      { name: 'color', title: 'Colour', type: 'color' },
      { name: 'image', title: 'Main picture', type: 'file' },
      { name: 'gallery', title: 'Gallery', type: 'gallery', relation: 'CRM_articles_gallery' },
      { name: 'tags', title: 'Tags', type: 'custom' },
      { name: 'regions', title: 'Regions', type: 'custom', skipsAbsent: true },
      {
        name: 'seo',
        title: 'SEO',
        type: 'seo',
        fields: [
          { name: 'meta_title', title: 'SEO title', type: 'text' },
          { name: 'meta_description', title: 'SEO description', type: 'textarea' },
        ],
      },
      { name: 'is_active', title: 'Published', type: 'checkbox' },
    ],
  },
  async beforeSave(db, values) {
    const title = values.title?.trim() ?? '';
    return { ...values, title, slug: values.slug || slugOf(title), date_updated: await db.time() };
  },
};

const categories: Panel = {
  name: 'categories',
  title: 'Categories · קטגוריות',
  create: 'insert',
  table: {
    name: 'CRM_categories',
    hasDelete: true,
    search: ['title'],
    columns: [TITLE_COLUMN, { field: 'ord', title: 'Order', editable: true }],
  },
  form: {
    page: 'insert',
    buttons: [],
    fields: [
      { name: 'title', title: 'Title', type: 'text', required: true },
      { name: 'description', title: 'Description', type: 'textarea' },
      { name: 'color', title: 'Colour', type: 'color' },
      { name: 'ord', title: 'Order', type: 'number' },
    ],
  },
  async validate(db, { title }, id): Promise<Options> {
    const taken = await db.count('CRM_categories WHERE title = ? AND id <> ?', [title, id]);
    return taken ? { title: 'כבר קיימת קטגוריה בשם הזה' } : {};
  },
  async refuseDelete(db, id) {
    return (await db.count('CRM_articles WHERE category_id = ?', [id]))
      ? 'The category still holds articles'
      : undefined;
  },
};

const events: Panel = {
  name: 'events',
  title: 'Events · אירועים',
  create: 'create_then_edit',
  table: {
    name: 'CRM_events',
    hasDelete: true,
    search: ['title', 'place'],
    columns: [TITLE_COLUMN, { field: 'place', title: 'Place' }, { field: 'starts_at', title: 'Starts' }, STATUS_COLUMN],
  },
  form: {
    page: 'edit',
    buttons: PUBLISHING,
    fields: [
      { name: 'title', title: 'Title', type: 'text', required: true },
      { name: 'place', title: 'Place', type: 'text' },
      { name: 'starts_at', title: 'Starts', type: 'date' },
      { name: 'description', title: 'Description', type: 'editor' },
      { name: 'topics', title: 'Topics', type: 'custom', relation: 'CRM_events_topics' },
      { name: 'is_active', title: 'Published', type: 'checkbox' },
    ],
  },
  afterCreate: (db, id) => db.insert('CRM_events_content', { item_id: id, lang: 'he' }),
};

const media: Panel = {
  name: 'media',
  title: 'Media · מדיה',
  table: {
    name: 'CRM_storage',
    hasDelete: false,
    search: ['name', 'description', 'tags', 'copyrights'],
    columns: [
      { field: 'name', title: 'File' },
      { field: 'description', title: 'Description', editable: true },
      { field: 'tags', title: 'Tags', editable: true },
      { field: 'copyrights', title: 'Copyright', editable: true },
      CREATED_COLUMN,
    ],
  },
  form: {
    page: 'insert',
    buttons: [],
    fields: [
      { name: 'description', title: 'Description', type: 'textarea' },
      { name: 'tags', title: 'Tags', type: 'text' },
      { name: 'copyrights', title: 'Copyright', type: 'text' },
    ],
  },
};

const settings: Panel = {
  name: 'settings',
  title: 'Settings · הגדרות',
  developerOnly: true,
  table: {
    name: 'CRM_settings',
    hasDelete: false,
    search: ['name'],
    columns: [
      { field: 'name', title: 'Name' },
      { field: 'value', title: 'Value', editable: true },
    ],
  },
};

export const PANELS: Panel[] = [
  articles,
  categories,
  events,
  media,
  { name: 'dashboard', title: 'Dashboard · לוח בקרה' },
  settings,
];

export function panelNamed(name: string): Panel | undefined {
  return PANELS.find((panel) => panel.name === name);
}
