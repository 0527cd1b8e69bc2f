import { escapeUTF8 } from 'entities';
import type { MediaItem } from '../media-store.ts';

function imageBlock({ id, url = '', alt = '' }: MediaItem): string {
  const image = `<img src="${escapeUTF8(url)}" alt="${escapeUTF8(alt)}" class="wp-image-${Number(id)}" />`;
  return `<!-- wp:image {"id":${Number(id)},"linkDestination":"none"} -->\n<figure class="wp-block-image">${image}</figure>\n<!-- /wp:image -->`;
}

/** The block editor's own gallery block. */
export function galleryMarkup(items: MediaItem[]): string {
  const figure = `<figure class="wp-block-gallery has-nested-images columns-default is-cropped">${items.map(imageBlock).join('\n\n')}</figure>`;
  return `<!-- wp:gallery {"linkTo":"none"} -->\n${figure}\n<!-- /wp:gallery -->`;
}
