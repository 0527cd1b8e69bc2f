import { asObject, type Json } from '../common/json.ts';
import type { MediaItem } from '../sites/contract/media-store.ts';
import { isPlaceholder } from '../writes/model/placeholders.ts';
import type { Picture } from './drawing/place-pictures.ts';
import type { PageServices } from './parts.ts';

/** The addresses of a file that waits to be uploaded, by its hash, and of one whose site tells none, by its id. */
export const STAGED = 'staged:';
export const IN_LIBRARY = 'library:';

/** WordPress shows a smaller copy of anything larger. */
const LARGEST_SHOWN = 2560;

function toPicture({ id, name, url, pageUrl, width, height }: MediaItem): Picture {
  const isHuge = Math.max(width ?? 0, height ?? 0) > LARGEST_SHOWN;
  return { name, width, height, address: (isHuge && pageUrl) || url || IN_LIBRARY + id, sizedAddress: pageUrl };
}

/** It asks nothing of the site. */
export function pictureOf(
  { mirrors, writes }: PageServices,
  siteId: number,
  id: Json | undefined,
): Picture | undefined {
  const maker = isPlaceholder(id) ? writes.makerOf(id) : undefined;
  const upload = maker?.plan.operation;
  if (upload?.kind === 'upload' && maker?.status !== 'applied')
    return { name: upload.file.name, address: STAGED + upload.file.sha256 };
  const item = mirrors.of(siteId).files.get(Number(maker ? maker.result.id : id));
  const uploaded = asObject(maker?.result.data);
  return item ? toPicture(item) : uploaded.name ? toPicture(uploaded as MediaItem) : undefined;
}
