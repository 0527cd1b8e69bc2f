import { Problem } from '../common/problem.ts';
import type { MediaItem } from '../sites/contract/media-store.ts';

export function sizesMissing(item: Partial<MediaItem> | undefined): Problem | undefined {
  const sizes = item?.missingSizes?.join(', ');
  if (!sizes) return undefined;
  return new Problem(
    'sizes_missing',
    `The picture is on the site, but the site failed to make its smaller sizes (${sizes}), so pages load it whole. Delete it and import a smaller copy, or ask the site's host to look into it.`,
    { sizes },
  );
}
