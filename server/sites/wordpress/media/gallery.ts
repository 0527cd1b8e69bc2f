import { escapeUTF8 } from 'entities';
import type { MediaItem } from '../../contract/media-store.ts';

/** At the block editor's default size, since a camera's originals would make a page of hundreds of megabytes. */
function imageBlock({ id, url = '', pageUrl, alt = '' }: MediaItem): string {
  const size = pageUrl ? 'large' : 'full';
  const image = `<img src="${escapeUTF8(pageUrl ?? url)}" alt="${escapeUTF8(alt)}" class="wp-image-${Number(id)}" />`;
  return `<!-- wp:image {"id":${Number(id)},"sizeSlug":"${size}","linkDestination":"none"} -->\n<figure class="wp-block-image size-${size}">${image}</figure>\n<!-- /wp:image -->`;
}

/** The block editor's own gallery block. */
export function galleryMarkup(items: MediaItem[]): string {
  const figure = `<figure class="wp-block-gallery has-nested-images columns-default is-cropped">${items.map(imageBlock).join('\n\n')}</figure>`;
  return `<!-- wp:gallery {"linkTo":"none"} -->\n${figure}\n<!-- /wp:gallery -->`;
}
