import { cutShort } from '../prepare/faults.ts';
import { blankXmpLocation } from './xmp.ts';

const [EXTENSION, APPLICATION, FRAME, TRAILER] = [0x21, 0xff, 0x2c, 0x3b];
const PICTURE_APPLICATIONS = new Set(['NETSCAPE2.0', 'ANIMEXTS1.0', 'ICCRGBG1012']);
/** XMP lies in a GIF as plain text, followed by bytes that lead a reader of blocks to its end. */
const XMP_LANDING_BYTES = 258;

function paletteBytes(flags = 0): number {
  return flags & 0x80 ? 3 << ((flags & 7) + 1) : 0;
}

export function gifWithoutLocation(gif: Buffer): Buffer[] {
  let at = 13 + paletteBytes(gif[10]);
  const parts = [gif.subarray(0, at)];
  while (gif[at] === EXTENSION || gif[at] === FRAME) {
    let end = gif[at] === FRAME ? at + 11 + paletteBytes(gif[at + 9]) : at + 2;
    while (gif[end]) end += gif.readUInt8(end) + 1;
    if (++end > gif.length) throw cutShort();
    const block = gif.subarray(at, end);
    const application = block[0] === EXTENSION && block[1] === APPLICATION && block.toString('latin1', 3, 14);
    if (application === 'XMP DataXMP') blankXmpLocation(block.subarray(14, -XMP_LANDING_BYTES));
    if (application === false || application === 'XMP DataXMP' || PICTURE_APPLICATIONS.has(application)) {
      parts.push(block);
    }
    at = end;
  }
  return [...parts, Buffer.of(TRAILER)];
}
