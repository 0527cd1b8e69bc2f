import { asObject } from '../../../common/json.ts';
import type { Field, PageFields } from '../../contract/panel.ts';
import type { Catalogue, Resource } from './shape.ts';

/** The one of Yoast SEO and Rank Math, and those of SEOPress and Genesis. */
const SEO_DESCRIPTIONS = ['seo.description', 'meta._seopress_titles_desc', 'meta._genesis_description'];

/** The REST API gives a page an excerpt that the editor does not offer, so the type's own word decides. */
export function pageFieldsOf({ mark }: Resource, site: Catalogue, fields: Field[]): PageFields | undefined {
  const type = site.types.find(({ slug }) => slug === mark?.type);
  if (!type?.viewable || type.slug === 'attachment') return undefined;
  const has = (name: string): boolean => fields.some((field) => field.name === name);
  const ifSupported = (feature: string, name = feature): string | undefined =>
    asObject(type.supports)[feature] && has(name) ? name : undefined;
  return {
    title: ifSupported('title'),
    body: ifSupported('editor', 'content'),
    picture: ifSupported('thumbnail', 'featured_media'),
    excerpt: ifSupported('excerpt'),
    seoDescription: SEO_DESCRIPTIONS.find(has),
    published: { field: 'status', value: 'publish' },
    printing: 'wordpress',
    // WordPress redirects the old address of a post by itself, but not that of a page.
    address: has('parent') ? { slug: 'slug', parent: 'parent', byId: '?p=' } : undefined,
  };
}
