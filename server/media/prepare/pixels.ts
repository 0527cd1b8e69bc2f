import { deflateSync } from 'node:zlib';
import sharp, { type FailOnOptions, type Metadata, type Sharp } from 'sharp';
import { Problem, toProblem } from '../../common/problem.ts';
import { pngChunk, pngXmpChunk } from '../location/png.ts';
import { cutShort, damaged } from './faults.ts';

/** Above the 200 megapixels of the largest phone cameras. */
const MAX_PIXELS = 210_000_000;
/** A HEIC is decoded whole, at four bytes a pixel. */
const MAX_HEIC_PIXELS = 110_000_000;
const THUMBNAIL_SIDE = 400;
const MAX_PADDING_BYTES = 16;
const PNG_HEADER_BYTES = 33;
const SRGB_RED = [0.436, 0.2225];
const DISPLAY_P3_PRIMARIES = Buffer.from('colrnclx\0\x0c', 'latin1');

sharp.cache(false);

/** With `viaDisk`, a picture that has to be whole to be turned is decoded into a temporary file, not into memory. */
export function pixelsOf(image: Buffer | string, viaDisk = false): Sharp {
  return sharp(image, { limitInputPixels: MAX_PIXELS, failOn: 'error', sequentialRead: !viaDisk });
}

export async function describe(image: Buffer): Promise<Metadata> {
  const metadata = await sharp(image, { limitInputPixels: false }).metadata();
  const limit = metadata.compression === 'hevc' ? MAX_HEIC_PIXELS : MAX_PIXELS;
  if (metadata.width * metadata.height > limit) {
    const extra = { width: metadata.width, height: metadata.height, megapixels: limit / 1e6 };
    throw new Problem(
      'too_many_pixels',
      `The picture is ${extra.width} by ${extra.height} pixels, over the limit of ${extra.megapixels} megapixels. Save a smaller copy.`,
      extra,
    );
  }
  return metadata;
}

/** Judged by the profile's red primary, since profiles of sRGB go by many names. */
export function hasOtherColors({ space, icc }: Metadata): boolean {
  if (space === 'cmyk') return true;
  if (icc?.toString('latin1', 16, 20) !== 'RGB ') return false;
  const tag = icc.indexOf('rXYZ', 128, 'latin1');
  const red = tag < 0 || tag + 8 > icc.length ? Infinity : icc.readUInt32BE(tag + 4) + 8;
  if (red + 8 > icc.length) return !icc.includes('sRGB');
  return SRGB_RED.some((expected, axis) => Math.abs(icc.readInt32BE(red + axis * 4) / 65536 - expected) > 0.01);
}

async function displayP3Profile(): Promise<Buffer | undefined> {
  const dot = sharp({ create: { width: 1, height: 1, channels: 3, background: 'red' } });
  return (await sharp(await dot.withIccProfile('p3').png().toBuffer()).metadata()).icc;
}

/** sharp reads a HEIC's metadata but not its pixels, so the two are joined in an uncompressed PNG, already upright. */
export async function heicAsPng(heic: Buffer, { icc, exif, xmp, hasAlpha }: Metadata): Promise<Buffer> {
  const { default: decode } = await import('heic-decode');
  const { width, height, data } = await decode({ buffer: heic });
  const pixels = sharp(data, { raw: { width, height, channels: 4 }, limitInputPixels: MAX_HEIC_PIXELS });
  const png = await (hasAlpha ? pixels : pixels.removeAlpha()).png({ compressionLevel: 0 }).toBuffer();
  const profile = icc ?? (heic.includes(DISPLAY_P3_PRIMARIES) ? await displayP3Profile() : undefined);
  const chunks = [
    profile && pngChunk('iCCP', Buffer.from('icc\0\0'), deflateSync(profile)),
    exif && pngChunk('eXIf', exif.subarray(exif.toString('latin1', 0, 4) === 'Exif' ? 6 : 0)),
    xmp && pngXmpChunk(xmp),
  ].filter((chunk) => chunk !== undefined);
  return Buffer.concat([png.subarray(0, PNG_HEADER_BYTES), ...chunks, png.subarray(PNG_HEADER_BYTES)]);
}

/** Decodes the whole picture, so one that cannot be shown is refused. */
export function thumbnailOf(image: Buffer | string, failOn: FailOnOptions = 'error'): Promise<Buffer> {
  return sharp(image, { limitInputPixels: MAX_PIXELS, failOn })
    .autoOrient()
    .resize(THUMBNAIL_SIDE, THUMBNAIL_SIDE, { fit: 'inside', withoutEnlargement: true })
    .flatten({ background: 'white' })
    .jpeg({ quality: 65 })
    .toBuffer();
}

/** Many cameras pad a sound file with a few bytes, of which the decoder warns too. */
function tellsOfDamage(warning: string): boolean {
  const [, bytes, marker = ''] = /(\d+) extraneous bytes before marker 0x(\w+)/.exec(warning) ?? [];
  return bytes ? Number(bytes) > MAX_PADDING_BYTES && /^d[0-79]$/.test(marker) : /corrupt|premature/i.test(warning);
}

/** A JPEG's decoder only warns of a part that it cannot read, and paints it grey. */
export function inspectJpeg(jpeg: Buffer): Promise<{ thumbnail: Buffer; looksDamaged?: boolean }> {
  return thumbnailOf(jpeg, 'warning').then(
    (thumbnail) => ({ thumbnail }),
    async (warning: unknown) => ({ thumbnail: await thumbnailOf(jpeg), looksDamaged: tellsOfDamage(String(warning)) }),
  );
}

export function decodingProblem(error: unknown): Problem {
  if (error instanceof Problem) return error;
  const message = error instanceof Error ? error.message : String(error);
  if (/no space left|not enough space/i.test(message))
    return toProblem(Object.assign(new Error(message), { code: 'ENOSPC' }));
  if (/premature end|truncat|end of (stream|file)|bad seek|read error/i.test(message)) return cutShort();
  return damaged(message.split('\n')[0]?.slice(0, 120) ?? '');
}
