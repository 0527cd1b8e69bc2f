import ExifReader from 'exifreader';
import { createReadStream } from 'node:fs';
import yauzl from 'yauzl';
import { Problem } from '../../common/problem.ts';
import { damaged } from '../prepare/faults.ts';

// Documents and other containers cannot be rewritten here without risk, as to a signature, so one with a location is refused.

/** An EXIF block is no longer, so it lies whole in one of two windows that overlap by this much. */
const BLOCK_BYTES = 65_536;
const WINDOW_BYTES = 1_048_576;
const EXIF_START = /Exif\0\0(?=II\*\0|MM\0\*)/g;
/** In XMP, or as ISO 6709 spells it in the tags of a film or a recording. */
const WRITTEN_PLACE = /exif:GPSLatitude(>|=["'])\d|[+-]\d\d\.\d{3,}[+-]\d{3}\.\d{3,}[-+\d.]*\//;
const PICTURE_NAME = /\.(jpe?g|png|webp|tiff?|heic)$/i;

function hasCoordinates(exif: Buffer): boolean {
  try {
    return Boolean(ExifReader.load(exif, { expanded: true }).gps?.Latitude);
  } catch {
    // It only looked like one.
    return false;
  }
}

async function holdsLocation(bytes: AsyncIterable<Buffer>): Promise<boolean> {
  let window = Buffer.alloc(0);
  for await (const chunk of bytes) {
    window = Buffer.concat([window.subarray(-BLOCK_BYTES), chunk]);
    const text = window.toString('latin1');
    const blocks = text.matchAll(EXIF_START).map(({ index, 0: start }) => index + start.length);
    if (WRITTEN_PLACE.test(text) || blocks.some((at) => hasCoordinates(window.subarray(at, at + BLOCK_BYTES))))
      return true;
  }
  return false;
}

/** A picture's metadata comes first, so only its start is unpacked. */
async function zipHoldsLocation(path: string): Promise<boolean> {
  const zip = await yauzl.openPromise(path);
  for await (const entry of zip.eachEntry()) {
    if (!PICTURE_NAME.test(entry.fileName)) continue;
    const content = await zip.openReadStreamPromise(entry);
    if (await holdsLocation(content.take(WINDOW_BYTES / content.readableHighWaterMark))) return true;
  }
  return false;
}

export async function refuseEmbeddedLocation(path: string, mimeType: string): Promise<void> {
  const isZip = /openxmlformats|opendocument/.test(mimeType);
  const isLocated = isZip
    ? await zipHoldsLocation(path).catch(() => Promise.reject(damaged('its parts cannot be unpacked')))
    : await holdsLocation(createReadStream(path, { highWaterMark: WINDOW_BYTES }));
  if (!isLocated) return;
  throw new Problem(
    'location_inside',
    'The file, or a photo in it, records where it was made, and that cannot be removed here. Save it again without location, or import it with locations kept.',
  );
}
