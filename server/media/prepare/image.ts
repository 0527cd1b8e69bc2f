import { Problem } from '../../common/problem.ts';
import { gifWithoutLocation } from '../location/gif.ts';
import { jpegWithoutLocation } from '../location/jpeg.ts';
import { pngWithoutLocation } from '../location/png.ts';
import { endsInsideBox } from '../location/video.ts';
import { webpWithoutLocation } from '../location/webp.ts';
import { captionAsXmp, readEmbedded } from './embedded-caption.ts';
import { cutShort } from './faults.ts';
import { describe, hasOtherColors, heicAsPng, pixelsOf } from './pixels.ts';
import { type Adjustment, type Prepared, type PrepareJob, WEB_SIDE } from './prepared.ts';

/** The later ones are tried while a picture is still over the site's limit. */
const WEB_SIDES = [WEB_SIDE, 1920, 1280];
/** Above this, memory counts for more than the few percent that optimised coding saves: it takes six bytes a pixel. */
const VAST_PIXELS = 30_000_000;

/** The formats that every site and browser takes. Each cleaner may write on the buffer that it is given. */
const WEB_FORMATS = {
  jpeg: jpegWithoutLocation,
  png: pngWithoutLocation,
  webp: webpWithoutLocation,
  gif: gifWithoutLocation,
};

export type WebFormat = keyof typeof WEB_FORMATS;

export type PreparedImage = Pick<
  Prepared,
  'adjustments' | 'caption' | 'takenAt' | 'width' | 'height' | 'cannotShrink'
> & {
  bytes: Buffer;
  format: WebFormat;
  recoded: boolean;
};

function isWebFormat(format: string): format is WebFormat {
  return format in WEB_FORMATS;
}

/** The same input and choices always give the same bytes, which is what lets duplicates be found by content. */
export async function prepareImage(input: Buffer, job: PrepareJob, extension: string): Promise<PreparedImage> {
  // Walking the file's parts comes first: it tells a file that was cut short from one that is damaged.
  const own = { jpg: 'jpeg', apng: 'png' }[extension] ?? extension;
  const cleaned = isWebFormat(own) ? WEB_FORMATS[own](Buffer.from(input)) : [];
  if (['heic', 'avif'].includes(own) && endsInsideBox(input)) throw cutShort();
  const metadata = await describe(input);
  const { caption, takenAt, hasCoordinates, isPartlyUnclear } = await readEmbedded(input);
  const pages = metadata.pages ?? 1;
  if (metadata.format === 'tiff' && pages > 1) {
    throw new Problem(
      'several_pages',
      `The TIFF has ${pages} pages, and a site would show only one. Save it as a PDF, or each page as a picture.`,
      { pages },
    );
  }
  const isHeic = metadata.compression === 'hevc';
  let format: WebFormat = isWebFormat(metadata.format) ? metadata.format : metadata.hasAlpha ? 'png' : 'jpeg';
  const moves = extension === 'apng' || (pages > 1 && format === metadata.format);
  const adjustments: Adjustment[] = [];
  if (format !== metadata.format) adjustments.push('converted');
  if (!moves && !isHeic && (metadata.orientation ?? 1) > 1) adjustments.push('rotated');
  if (!moves && hasOtherColors(metadata)) adjustments.push('recolored');

  const source = isHeic ? await heicAsPng(input, metadata) : input;
  let size = metadata.autoOrient;
  let recoded = false;

  async function recode(side?: number, palette = false): Promise<Buffer> {
    const isVast = !side && metadata.width * metadata.height > VAST_PIXELS;
    const pixels = isHeic ? pixelsOf(source) : pixelsOf(source, isVast && adjustments.includes('rotated')).autoOrient();
    // sharp would take 16 bits with no profile for Display P3.
    if (metadata.space === 'rgb16' && !metadata.icc) pixels.pipelineColorspace('srgb');
    if (side) pixels.resize(side, side, { fit: 'inside', withoutEnlargement: true });
    if (metadata.format === 'tiff') pixels.withXmp(captionAsXmp(caption));
    const { data, info } = await pixels
      .withMetadata({ orientation: 1 })
      .withIccProfile('srgb')
      .toFormat(
        format,
        format === 'jpeg' || format === 'webp' ? { quality: side ? 82 : 90, optimiseCoding: !isVast } : { palette },
      )
      .toBuffer({ resolveWithObject: true });
    [size, recoded] = [{ width: info.width, height: info.height }, true];
    return job.keepLocation ? data : Buffer.concat(WEB_FORMATS[format](data));
  }

  const sides = moves || job.webSize === 'off' ? [] : [...WEB_SIDES];
  const longest = Math.max(size.width, size.height);
  let bytes: Buffer;
  if (job.webSize === 'all' && longest > (sides[0] ?? Infinity)) bytes = await recode(sides.shift());
  else if (adjustments.length > 0) bytes = await recode();
  else bytes = job.keepLocation ? input : Buffer.concat(cleaned);
  const isOver = (): boolean => bytes.length > (job.maxUploadBytes ?? Infinity);
  const mayShrink = !moves && job.webSize !== 'off';
  if (isOver() && sides[0] === WEB_SIDE) bytes = await recode(sides.shift());
  // A photo is many times heavier as a PNG, so it gives up its format before it gives up more pixels.
  const isHeavyPng = isOver() && mayShrink && format === 'png';
  if (isHeavyPng && (await pixelsOf(source).stats()).isOpaque) {
    format = 'jpeg';
    if (!adjustments.includes('converted')) adjustments.push('converted');
  }
  if (isHeavyPng) sides.unshift(WEB_SIDE);
  while (isOver() && sides.length > 0) bytes = await recode(sides.shift(), isHeavyPng);

  if (Math.max(size.width, size.height) < longest) adjustments.push('resized');
  if (hasCoordinates && !job.keepLocation) adjustments.push('location_removed');
  if (isPartlyUnclear) adjustments.push('unclear_text_left_out');
  return {
    bytes,
    format,
    recoded,
    adjustments,
    caption,
    takenAt,
    ...size,
    cannotShrink: moves || (mayShrink && isOver()),
  };
}
