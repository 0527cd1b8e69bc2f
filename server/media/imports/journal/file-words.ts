import type { MediaCaption } from '../../../sites/contract/media-store.ts';
import type { Connection } from '../../../sites/registry/connection.ts';
import { layered, withCredit, withoutBlanks } from '../../captions/words.ts';
import type { ImportChoices } from './choices.ts';
import type { ImportFile } from './file-list.ts';

/** What was typed wins over the sheet, and that over a sidecar. A part that was emptied by hand is there, blank. */
export function givenWords({ sidecar, rows = [], typed }: ImportFile): MediaCaption {
  return layered(sidecar?.caption, ...rows.map((row) => row.caption).reverse(), typed);
}

/** Identical files are one upload, which has the words of them all, and in the last place those inside the photo. */
function wordsOf(file: ImportFile, copies: ImportFile[]): MediaCaption {
  const all = [...copies.toReversed(), file];
  return layered(file.prepared?.caption, ...all.map(givenWords), ...all.map(({ typed }) => typed));
}

export function captionOf(file: ImportFile, copies: ImportFile[] = []): MediaCaption {
  return withoutBlanks(wordsOf(file, copies));
}

/** A gallery's readers see the credit, also where the site has no place of its own for it. */
export function wordsToSend(
  { capabilities }: Connection,
  { gallery }: ImportChoices,
  file: ImportFile,
  copies: ImportFile[],
): MediaCaption {
  const words = wordsOf(file, copies);
  return gallery && !capabilities?.media?.captionParts.includes('copyright') ? withCredit(words) : words;
}
