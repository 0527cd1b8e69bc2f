import type { FileHandle } from 'node:fs/promises';
import { Problem } from '../../common/problem.ts';
import { cutShort, damaged } from '../prepare/faults.ts';
import { blankXmpLocation } from './xmp.ts';

/** New bytes for a part of a file, of the same length as the old. */
export type Patch = { offset: number; bytes: Buffer };

type Box = { type: string; whole: Buffer; body: Buffer; isCut: boolean };

const MAX_INDEX_BYTES = 128 * 2 ** 20;
const MAX_TOP_BOXES = 200_000;
const MAX_DEPTH = 12;
const CONTAINERS = new Set(['moov', 'trak', 'mdia', 'minf', 'stbl', 'udta', 'ilst']);
/** What may stay among user data, where cameras also keep coordinates, maker notes and pictures with their own EXIF. */
const CREDIT_BOXES =
  /^(©(nam|ART|aut|cpy|cmt|des|day|alb|gen|wrt|too|swr|inf|lyr)|cprt|auth|titl|dscp|desc|ldes|name|aART|covr|trkn|disk|gnre|chpl|hnti|hinf|free)$/;
const XMP_UUID = 'be7acfcb97a942e89c71999491e3afac';
/** Tracks in which action cameras, drones and dashboard cameras record their route. */
const ROUTE_TRACK = /gpmd|camm|djmd|quicktime\.location/;
const SUBTITLE_TRACK = /tx3g|text/;
/** How drones and dashboard cameras write a position into their subtitles. */
const POSITION = /GPS ?\( ?-?\d+\.\d|latitude ?: ?-?\d+\.\d|\$G[A-Z](RMC|GGA),/;
const SUBTITLES_READ = 200;
const SUBTITLE_BYTES = 1024;

function* boxesIn(parent: Buffer): Generator<Box> {
  for (let at = 0; at + 8 <= parent.length;) {
    const declared = parent.readUInt32BE(at);
    const header = declared === 1 && at + 16 <= parent.length ? 16 : 8;
    const size = header === 16 ? Number(parent.readBigUInt64BE(at + 8)) : declared || parent.length - at;
    if (size < header) return;
    const whole = parent.subarray(at, at + size);
    yield { type: whole.toString('latin1', 4, 8), whole, body: whole.subarray(header), isCut: whole.length < size };
    at += size;
  }
}

/** HEIC and AVIF pictures are built of the same boxes. */
export function endsInsideBox(file: Buffer): boolean {
  return boxesIn(file).some((box) => box.isCut && ['meta', 'mdat'].includes(box.type));
}

function erase({ whole, body }: Box): void {
  whole.write('free', 4, 'latin1');
  body.fill(0);
}

function routeRecorded(): Problem {
  return new Problem(
    'video_has_route',
    'The video carries a track in which cameras record their route, and it cannot be removed here. Export the video from an editor, or import it with locations kept.',
  );
}

/** Apple names its values in a list of keys, and numbers them in the list that follows. */
function cleanMetadata(meta: Box, depth: number): void {
  const boxes = [...boxesIn(meta.body.toString('latin1', 4, 8) === 'hdlr' ? meta.body : meta.body.subarray(4))];
  const keyList = boxes.find((box) => box.type === 'keys');
  if (!keyList) return boxes.forEach((box) => clean(box, 'meta', depth + 1));
  const keys = [...boxesIn(keyList.body.subarray(8))];
  for (const item of boxes.filter((box) => box.type === 'ilst').flatMap((list) => [...boxesIn(list.body)])) {
    const key = keys[item.whole.readUInt32BE(4) - 1];
    if (key && /location|gps|xyz/i.test(key.body.toString('latin1'))) erase(item);
  }
}

function clean(box: Box, parent: string, depth: number): void {
  if (depth > MAX_DEPTH) throw damaged('its parts are nested too deeply');
  if (box.type === 'gps ' || (box.type === 'stsd' && ROUTE_TRACK.test(box.body.toString('latin1')))) {
    throw routeRecorded();
  }
  if (box.type === 'meta') cleanMetadata(box, depth);
  else if (box.type === 'XMP_') blankXmpLocation(box.body);
  else if (box.type === 'uuid' && box.body.toString('hex', 0, 16) === XMP_UUID) blankXmpLocation(box.body.subarray(16));
  else if (CONTAINERS.has(box.type)) for (const child of boxesIn(box.body)) clean(child, box.type, depth + 1);
  else if (parent === 'udta' || parent === 'ilst') {
    if (!CREDIT_BOXES.test(box.type)) erase(box);
  } else if (box.type === 'uuid' && parent !== 'trak') erase(box);
}

/** Where each run of subtitles starts in the file. */
function subtitleOffsets({ type, body }: Box): number[] {
  const inner = ['moov', 'trak', 'mdia', 'minf', 'stbl'].includes(type) ? [...boxesIn(body)] : [];
  if (type !== 'stbl') return inner.flatMap(subtitleOffsets);
  const format = inner.find((box) => box.type === 'stsd')?.body.toString('latin1', 12, 16);
  const table = inner.find((box) => box.type === 'stco' || box.type === 'co64');
  if (!table || !SUBTITLE_TRACK.test(format ?? '')) return [];
  const width = table.type === 'co64' ? 8 : 4;
  return Array.from({ length: (table.body.length - 8) / width }, (_, index) => {
    const at = 8 + index * width;
    return width === 8 ? Number(table.body.readBigUInt64BE(at)) : table.body.readUInt32BE(at);
  });
}

/** A camera that logs its position does so all along, so subtitles spread over the film are enough. */
async function refuseRouteInSubtitles(file: FileHandle, offsets: number[]): Promise<void> {
  const step = Math.ceil(offsets.length / SUBTITLES_READ);
  for (let index = 0; index < offsets.length; index += step) {
    const { buffer } = await file.read(Buffer.alloc(SUBTITLE_BYTES), { position: offsets[index] });
    if (POSITION.test(buffer.toString('latin1'))) throw routeRecorded();
  }
}

/** What must change in an MP4 or QuickTime file for it to name no place. Only its index and subtitles are read, never the film. */
export async function videoLocationPatches(file: FileHandle, fileSize: number): Promise<Patch[]> {
  const patches: Patch[] = [];
  const header = Buffer.alloc(16);
  let hasIndex = false;
  for (let offset = 0, count = 0; offset + 8 <= fileSize; count++) {
    if (count > MAX_TOP_BOXES) throw damaged('it has too many parts');
    await file.read(header, 0, 16, offset);
    const type = header.toString('latin1', 4, 8);
    const declared = header.readUInt32BE(0);
    const size = declared === 1 ? Number(header.readBigUInt64BE(8)) : declared || fileSize - offset;
    if (size < 8 || offset + size > fileSize) {
      if (hasIndex && type !== 'mdat') break;
      throw cutShort();
    }
    hasIndex ||= type === 'moov';
    if (['moov', 'meta', 'uuid', 'udta'].includes(type)) {
      if (size > MAX_INDEX_BYTES) throw damaged('its index is too large');
      const { buffer: original } = await file.read(Buffer.alloc(size), 0, size, offset);
      const bytes = Buffer.from(original);
      for (const box of boxesIn(bytes)) clean(box, '', 0);
      const subtitles = [...boxesIn(bytes)].flatMap(subtitleOffsets).filter((at) => at < fileSize);
      await refuseRouteInSubtitles(file, subtitles);
      if (!bytes.equals(original)) patches.push({ offset, bytes });
    }
    offset += size;
  }
  if (!hasIndex) throw cutShort();
  return patches;
}
