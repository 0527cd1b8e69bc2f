import { escapeUTF8 } from 'entities';
import type { MediaCaption, MediaItem, TextGalleries } from '../../contract/media-store.ts';
import type { RecordId } from '../../contract/panel.ts';

const GALLERY_BLOCK = /<!-- wp:gallery [^]*?<!-- \/wp:gallery -->/g;
const IMAGE_BLOCK = /<!-- wp:image [^]*?<!-- \/wp:image -->/g;
const SHORTCODE_IDS = /(?<=\[gallery\s[^[\]]{0,500}?\bids=["'])[\d,\s]+/g;
const FIGCAPTION = /(?:<figcaption[^>]*>[^]*?<\/figcaption>)?(?=<\/figure>\s*<!-- \/wp:image)/;

/** A picture, under its id or, if it is not one of the site's files, its place. */
type Entry = { key: string; source: string };
/** The stretch of a text that lists one gallery's pictures. */
type Listing = { start: number; end: number; isBlock: boolean; entries: Entry[] };

function idOf(block: string): string | undefined {
  return /^<!-- wp:image \{[^>]*?"id":(\d+)/.exec(block)?.[1];
}

function listingsIn(text: string): Listing[] {
  const blocks = [...text.matchAll(GALLERY_BLOCK)].flatMap(({ 0: gallery, index }) => {
    const images = [...gallery.matchAll(IMAGE_BLOCK)];
    const [first, last] = [images[0], images.at(-1)];
    if (!first || !last) return [];
    const entries = images.map(({ 0: source }, at) => ({ key: idOf(source) ?? `#${at}`, source }));
    return { start: index + first.index, end: index + last.index + last[0].length, isBlock: true, entries };
  });
  const shortcodes = [...text.matchAll(SHORTCODE_IDS)].map(({ 0: ids, index }) => ({
    start: index,
    end: index + ids.length,
    isBlock: false,
    entries: (ids.match(/\d+/g) ?? []).map((id) => ({ key: id, source: id })),
  }));
  return [...blocks, ...shortcodes];
}

function listingOf(text: string, ids: RecordId[]): Listing | undefined {
  const wanted = new Set(ids.map(String));
  const shared = ({ entries }: Listing): number => entries.filter(({ key }) => wanted.has(key)).length;
  return listingsIn(text)
    .filter(shared)
    .sort((a, b) => shared(b) - shared(a))[0];
}

/** As text, in which no shortcode runs. */
const escaped = (words = ''): string => escapeUTF8(words).replaceAll('[', '&#91;');

function figcaption(words: string | undefined): string {
  return words ? `<figcaption class="wp-element-caption">${escaped(words).replaceAll('\n', '<br>')}</figcaption>` : '';
}

/** At the block editor's default size, since a camera's originals would make a page of hundreds of megabytes. */
function imageBlock({ id, url = '', pageUrl, alt, description }: MediaItem): string {
  const size = pageUrl ? 'large' : 'full';
  const image = `<img src="${escapeUTF8(pageUrl ?? url)}" alt="${escaped(alt)}" class="wp-image-${Number(id)}" />`;
  return `<!-- wp:image {"id":${Number(id)},"sizeSlug":"${size}","linkDestination":"none"} -->\n<figure class="wp-block-image size-${size}">${image}${figcaption(description)}</figure>\n<!-- /wp:image -->`;
}

function galleryBlock(images: string): string {
  const figure = `<figure class="wp-block-gallery has-nested-images columns-default is-cropped">${images}</figure>`;
  return `<!-- wp:gallery {"linkTo":"none"} -->\n${figure}\n<!-- /wp:gallery -->`;
}

function recaptioned(block: string, { description, alt }: MediaCaption = {}): string {
  const captioned = description === undefined ? block : block.replace(FIGCAPTION, () => figcaption(description));
  return alt === undefined ? captioned : captioned.replace(/(?<=<img [^>]*\balt=")[^"]*/, () => escaped(alt));
}

/** `read` answers files with the caption that visitors see as their description. */
export function textGalleries(read: (ids: RecordId[]) => Promise<MediaItem[]>): TextGalleries {
  return {
    read: (text, ids) => listingOf(text, ids)?.entries.map(({ key }) => key) ?? [],

    async write(text, ids, shown) {
      const listing = listingOf(text, ids);
      // One block would switch off the paragraphs that WordPress makes for a text of the Classic editor.
      const isBlock = listing?.isBlock ?? (text.trim() === '' || text.includes('<!-- wp:'));
      const sources = new Map(listing?.entries.map(({ key, source }) => [key, source]));
      for (const item of await read(ids.filter((id) => !sources.has(String(id)))))
        sources.set(String(item.id), isBlock ? imageBlock({ ...item, ...shown(item) }) : String(item.id));
      const list = ids.flatMap((id) => sources.get(String(id)) ?? []).join(isBlock ? '\n\n' : ',');
      if (listing) return text.slice(0, listing.start) + list + text.slice(listing.end);
      const gallery = isBlock ? galleryBlock(list) : `[gallery size="large" link="file" ids="${list}"]`;
      return [text, list && gallery].filter(Boolean).join('\n\n');
    },

    // A shortcode shows each file's own caption, and so needs no change.
    recaption: (text, captions) =>
      text.replace(GALLERY_BLOCK, (gallery) =>
        gallery.replace(IMAGE_BLOCK, (block) => recaptioned(block, captions.get(idOf(block) ?? ''))),
      ),
  };
}
