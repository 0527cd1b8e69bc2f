import { asObject, asText, type JsonObject } from '../../../common/json.ts';
import type { Resource, Shape, SiteIndex } from '../schema/shape.ts';
import { plainText } from '../text.ts';

type Offer = Omit<Resource, 'adapter'>;

/** `kind` is a post type or a taxonomy, as the REST API describes it. */
export function resourceOf(kind: JsonObject): Offer {
  const name = asText(kind.rest_base) || asText(kind.slug);
  return {
    name,
    title: plainText(kind.name),
    route: `/${asText(kind.rest_namespace) || 'wp/v2'}/${name}`,
    ownOnly: false,
  };
}

/** The panels of the post types whose slugs match. `marker` is the property in which a row names its type. */
export function typeResources({ types, can }: SiteIndex, slugs: RegExp, marker?: string): Offer[] {
  return types
    .filter(({ slug }) => slugs.test(asText(slug)))
    .map((type) =>
      Object.assign(resourceOf(type), {
        ownOnly: !can(asText(asObject(type.capabilities).edit_others_posts)),
        hasRevisions: Boolean(marker && asObject(type.supports).revisions),
        mark: marker ? { [marker]: asText(type.slug) } : undefined,
      }),
    );
}

/** Only posts and their revisions understand `content.raw`, which spares the site running every block and shortcode. */
export function readUnrendered(shape: Shape): void {
  shape.readFields = shape.readFields.map((name) => (shape.rawFields.includes(name) ? `${name}.raw` : name));
}
