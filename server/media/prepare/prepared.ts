import type { MediaCaption, StagedFile } from '../../sites/contract/media-store.ts';

export const MAX_IMAGE_BYTES = 256 * 2 ** 20;
export const MAX_FILE_BYTES = 8 * 2 ** 30;

/** The longest side of a picture at web size. */
export const WEB_SIDE = 2560;

/** `oversized` shrinks only the pictures that the site would otherwise refuse. */
export type WebSize = 'off' | 'oversized' | 'all';

export type Adjustment =
  | 'converted'
  | 'rotated'
  | 'recolored'
  | 'resized'
  | 'location_removed'
  | 'renamed'
  | 'unclear_text_left_out';

export type PrepareJob = {
  path: string;
  /** The name that the user knows it by. */
  name: string;
  webSize: WebSize;
  keepLocation: boolean;
  maxUploadBytes?: number;
  /** Where the prepared bytes go if they differ from the original's. */
  output: string;
  /** For a preview, which should not double a whole folder on disk. `costly` bytes are those slow to make again. */
  writesOnly?: 'costly' | 'nothing';
  thumbnailFolder: string;
};

export type Prepared = {
  file: StagedFile;
  original: StagedFile;
  /** Whether `output` was written. */
  written: boolean;
  adjustments: Adjustment[];
  caption: MediaCaption;
  /** As the camera's clock had it: 2026-05-01T14:03:00. */
  takenAt?: string;
  width?: number;
  height?: number;
  /** The decoder had to pass over a part of the picture. */
  looksDamaged?: boolean;
  /** It moves, or is as small as web size makes it. */
  cannotShrink?: boolean;
  /** The site's limit as it was known then. */
  maxUploadBytes?: number;
};
