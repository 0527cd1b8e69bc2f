import { cutShort } from '../prepare/faults.ts';
import { wipeExifLocation } from './exif.ts';
import { withoutIptcLocation } from './iptc.ts';
import { blankXmpLocation } from './xmp.ts';

const [END_OF_IMAGE, FIRST_APPLICATION, LAST_APPLICATION] = [0xd9, 0xe0, 0xef];
const XMP_HEADER = 'http://ns.adobe.com/xap/1.0/\0';
/** Needed to show the picture, or holding only its credit. Any other maker's segment may hold a place. */
const HARMLESS_HEADERS = ['JFIF\0', 'ICC_PROFILE\0', 'Adobe', 'Ducky'];

function cleanSegment(segment: Buffer): Buffer | undefined {
  const body = segment.subarray(4);
  const header = body.toString('latin1', 0, XMP_HEADER.length);
  if (header.startsWith('Exif\0')) return wipeExifLocation(body) ? segment : undefined;
  if (header === XMP_HEADER) {
    blankXmpLocation(body.subarray(XMP_HEADER.length));
    return segment;
  }
  if (header.startsWith('Photoshop 3.0\0')) {
    const rebuilt = Buffer.concat([segment.subarray(0, 4), withoutIptcLocation(body)]);
    if (rebuilt.length - 2 > 0xffff) return undefined;
    rebuilt.writeUInt16BE(rebuilt.length - 2, 2);
    return rebuilt;
  }
  return HARMLESS_HEADERS.some((harmless) => header.startsWith(harmless)) ? segment : undefined;
}

/**
 * Leaves the compressed picture as it is. Whatever follows its end is dropped: phones put second pictures
 * and short videos there, each with a location of its own.
 */
export function jpegWithoutLocation(jpeg: Buffer): Buffer[] {
  const parts: Buffer[] = [];
  let copied = 0;
  for (let at = jpeg.indexOf(0xff, 2); at >= 0; at = jpeg.indexOf(0xff, at)) {
    const marker = jpeg[at + 1] ?? 0;
    if (marker === END_OF_IMAGE) return [...parts, jpeg.subarray(copied, at + 2)];
    // Padding, a stuffed byte or a restart mark, none of which has a length.
    if (marker === 0xff || marker <= 1 || (marker >= 0xd0 && marker <= 0xd8)) {
      at++;
      continue;
    }
    if (at + 4 > jpeg.length) break;
    const end = at + 2 + jpeg.readUInt16BE(at + 2);
    if (marker >= FIRST_APPLICATION && marker <= LAST_APPLICATION) {
      parts.push(jpeg.subarray(copied, at), cleanSegment(jpeg.subarray(at, end)) ?? Buffer.alloc(0));
      copied = end;
    }
    at = end;
  }
  throw cutShort();
}
