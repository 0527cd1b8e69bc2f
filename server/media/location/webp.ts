import { cutShort } from '../prepare/faults.ts';
import { wipeExifLocation } from './exif.ts';
import { blankXmpLocation } from './xmp.ts';

const PICTURE_CHUNKS = new Set(['VP8 ', 'VP8L', 'VP8X', 'ALPH', 'ANIM', 'ANMF', 'ICCP']);

export function webpWithoutLocation(webp: Buffer): Buffer[] {
  const fileEnd = webp.length < 12 ? Infinity : webp.readUInt32LE(4) + 8;
  if (fileEnd > webp.length) throw cutShort();
  for (let at = 12; at + 8 <= fileEnd;) {
    const type = webp.toString('latin1', at, at + 4);
    const size = webp.readUInt32LE(at + 4);
    const body = webp.subarray(at + 8, at + 8 + size);
    if (type === 'XMP ') blankXmpLocation(body);
    else if (type === 'EXIF' ? !wipeExifLocation(body) : !PICTURE_CHUNKS.has(type)) body.fill(0);
    at += 8 + size + (size % 2);
  }
  return [webp.subarray(0, fileEnd)];
}
