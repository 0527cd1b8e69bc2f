import type { Field, FieldType, PageFields } from '../../contract/panel.ts';
import { FIELD_NAMES } from '../guesses.ts';

/** A WIZZO form does not say what a field is for, so these are guesses too. The first name that is present is used. */
const NAMES = {
  body: ['body', 'content', 'text', 'html', 'description'],
  picture: ['main_image', 'main_picture', 'featured_image', 'image', 'picture', 'photo', 'thumbnail'],
  excerpt: ['summary', 'excerpt', 'teaser', 'intro', 'short_description'],
  seoDescription: ['meta_description', 'seo_description'],
};

/** Only a form with rich text is taken for that of a page: a banner or a file needs no summary. */
export function pageFieldsOf(fields: Field[]): PageFields | undefined {
  if (!fields.some(({ type }) => type === 'html')) return undefined;
  const find = (names: string[], ...types: FieldType[]): string | undefined =>
    names.find((name) => fields.some((field) => field.name === name && types.includes(field.type)));
  const switched = fields.find(({ publishes, type }) => publishes && type === 'boolean');
  return {
    title: find(FIELD_NAMES.title, 'text'),
    body: find(NAMES.body, 'html'),
    published: switched && { field: switched.name, value: '1' },
    picture: find(NAMES.picture, 'file'),
    excerpt: find(NAMES.excerpt, 'text', 'html'),
    seoDescription: find(NAMES.seoDescription, 'text', 'html'),
  };
}
