import { crc32, inflateSync } from 'node:zlib';
import { cutShort } from '../prepare/faults.ts';
import { wipeExifLocation } from './exif.ts';
import { withoutIptcLocation } from './iptc.ts';
import { blankXmpLocation } from './xmp.ts';

const MAX_TEXT_BYTES = 8 * 2 ** 20;
const PICTURE_CHUNKS = new Set(
  'IHDR PLTE IDAT IEND tRNS cHRM gAMA iCCP sBIT sRGB cICP mDCV cLLI bKGD hIST pHYs sPLT tIME acTL fcTL fdAT'.split(' '),
);
const TEXT_CHUNKS = new Set(['tEXt', 'zTXt', 'iTXt']);
const CREDIT_KEYWORD =
  /^(exif:)?(title|author|artist|description|copyright|creation time|software|disclaimer|source|comment)$/i;
const XMP_KEYWORD = 'XML:com.adobe.xmp';

export function pngChunk(type: string, ...contents: Buffer[]): Buffer {
  const chunk = Buffer.concat([Buffer.alloc(4), Buffer.from(type, 'latin1'), ...contents, Buffer.alloc(4)]);
  chunk.writeUInt32BE(chunk.length - 12);
  chunk.writeUInt32BE(crc32(chunk.subarray(4, -4)), chunk.length - 4);
  return chunk;
}

export function pngXmpChunk(packet: Buffer): Buffer {
  return pngChunk('iTXt', Buffer.from(`${XMP_KEYWORD}\0\0\0\0\0`), packet);
}

function textOf(type: string, rest: Buffer): Buffer | undefined {
  if (type === 'tEXt') return rest;
  const text = rest.subarray(type === 'zTXt' ? 1 : rest.indexOf(0, rest.indexOf(0, 2) + 1) + 1);
  if (type === 'iTXt' && rest[0] === 0) return text;
  try {
    return inflateSync(text, { maxOutputLength: MAX_TEXT_BYTES });
  } catch {
    return undefined;
  }
}

/** ImageMagick, GIMP and ExifTool keep EXIF, XMP and IPTC as hexadecimal text, after a name and a length. */
function cleanRawProfile(keyword: string, text: Buffer): Buffer | undefined {
  const [name = '', , ...digits] = text.toString('latin1').trim().split('\n');
  let profile: Buffer = Buffer.from(digits.join('').replace(/\s/g, ''), 'hex');
  if (/(iptc|8bim)$/i.test(keyword)) profile = withoutIptcLocation(profile);
  else if (/xmp$/i.test(keyword)) blankXmpLocation(profile);
  else if (!wipeExifLocation(profile)) return undefined;
  const length = String(profile.length).padStart(8);
  return pngChunk('tEXt', Buffer.from(`${keyword}\0\n${name}\n${length}\n${profile.toString('hex')}\n`, 'latin1'));
}

function cleanChunk(type: string, chunk: Buffer): Buffer | undefined {
  const body = chunk.subarray(8, -4);
  if (PICTURE_CHUNKS.has(type)) return chunk;
  if (type === 'eXIf') return wipeExifLocation(body) ? pngChunk(type, body) : undefined;
  if (!TEXT_CHUNKS.has(type)) return undefined;
  const keyword = body.toString('latin1', 0, body.indexOf(0));
  if (CREDIT_KEYWORD.test(keyword)) return chunk;
  if (keyword !== XMP_KEYWORD && !keyword.startsWith('Raw profile type ')) return undefined;
  const text = textOf(type, body.subarray(keyword.length + 1));
  if (!text || keyword !== XMP_KEYWORD) return text && cleanRawProfile(keyword, text);
  blankXmpLocation(text);
  return pngXmpChunk(text);
}

export function pngWithoutLocation(png: Buffer): Buffer[] {
  const parts = [png.subarray(0, 8)];
  for (let at = 8; at + 12 <= png.length;) {
    const type = png.toString('latin1', at + 4, at + 8);
    const end = at + 12 + png.readUInt32BE(at);
    if (end > png.length) break;
    const chunk = cleanChunk(type, png.subarray(at, end));
    if (chunk) parts.push(chunk);
    if (type === 'IEND') return parts;
    at = end;
  }
  throw cutShort();
}
