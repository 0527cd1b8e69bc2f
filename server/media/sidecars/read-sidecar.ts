import { DOMParser, onErrorStopParsing } from '@xmldom/xmldom';
import { readFile, stat } from 'node:fs/promises';
import { z } from 'zod';
import { Problem, type ProblemData } from '../../common/problem.ts';
import type { MediaCaption } from '../../sites/contract/media-store.ts';
import { readEmbedded, withoutFiller } from '../prepare/embedded-caption.ts';
import { decodeText, plainText } from '../text.ts';

const MAX_SIDECAR_BYTES = 10 * 2 ** 20;

export type Sidecar = { caption: MediaCaption; takenAt?: string };

/** Its `title` is only the file's name. */
const takeout = z.object({
  title: z.string(),
  description: z.string().nullish(),
  photoTakenTime: z
    .object({ timestamp: z.coerce.number().min(0).max(1e11) })
    .optional()
    .catch(undefined),
});

function fromTakeout(text: string): Sidecar {
  const { description, photoTakenTime } = takeout.parse(JSON.parse(text));
  const [words] = withoutFiller([plainText(description ?? '')]);
  return {
    caption: words ? { description: words } : {},
    takenAt: photoTakenTime && new Date(photoTakenTime.timestamp * 1000).toISOString().slice(0, 19),
  };
}

/** The reader knows a packet by its opening, which many programs leave out, and passes over one that is broken. */
async function fromXmp(text: string): Promise<Sidecar> {
  const start = text.search(/<(\w+:)?(xmpmeta|xapmeta|RDF)[\s>]/);
  const xml = text.slice(start).replace(/<\?xpacket end[^]*$/, '');
  new DOMParser({ onError: onErrorStopParsing }).parseFromString(xml, 'text/xml');
  const { caption, takenAt } = await readEmbedded(Buffer.from(`<?xpacket begin=""?>${xml}<?xpacket end="w"?>`));
  return { caption, takenAt };
}

async function readSidecar(path: string): Promise<Sidecar> {
  if ((await stat(path)).size > MAX_SIDECAR_BYTES) throw new RangeError('The sidecar is too large.');
  const { text, isUnclear } = await decodeText(await readFile(path));
  if (isUnclear) throw new TypeError('The sidecar reads as gibberish.');
  return (/\.xmp$/i.test(path) ? fromXmp : fromTakeout)(text);
}

/** One that cannot be read fails alone. */
export async function readSidecars(paths: string[]): Promise<(Sidecar | ProblemData)[]> {
  const unreadable = new Problem(
    'sidecar_unreadable',
    'It is damaged, or is neither XMP nor a file of Google Takeout, so its picture gets no words from it. Export it again, or give the words in a sheet.',
  ).toJSON();
  const results: (Sidecar | ProblemData)[] = [];
  for (const path of paths) results.push(await readSidecar(path).catch(() => unreadable));
  return results;
}
