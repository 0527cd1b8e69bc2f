import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { extensionOf } from '../../common/extension.ts';

export type FileType = { ext: string; mime: string };

export const SVG = 'image/svg+xml';

const HEAD_BYTES = 8192;
/** Those with macros are left out. */
const OFFICE = new Set(['docx', 'xlsx', 'pptx', 'ppsx', 'odt', 'ods', 'odp', 'rtf']);
/** The old Office formats share one container, so the name has to tell them apart. */
const OLD_OFFICE: Record<string, string> = {
  doc: 'application/msword',
  xls: 'application/vnd.ms-excel',
  ppt: 'application/vnd.ms-powerpoint',
};
const TABLES: Record<string, string> = { csv: 'text/csv', tsv: 'text/tab-separated-values' };

/** A document's type. Text has no signature, so it needs the right name as well as likely content. */
export async function documentType(path: string, name: string, sniffed?: FileType): Promise<FileType | undefined> {
  const ext = extensionOf(name);
  if (sniffed && OFFICE.has(sniffed.ext)) return sniffed;
  if (sniffed?.ext === 'cfb') return Object.hasOwn(OLD_OFFICE, ext) ? { ext, mime: OLD_OFFICE[ext]! } : undefined;
  if (sniffed && sniffed.ext !== 'xml') return undefined;
  const head = await buffer(createReadStream(path, { end: HEAD_BYTES }));
  if (ext === 'svg') return /<svg[\s>]/.test(head.toString()) ? { ext, mime: SVG } : undefined;
  const isText = !head.includes(0) || !isUtf8(head.subarray(0, 2));
  // A browser may take a file that opens with a tag for a page, whatever it is called.
  const isTable = Object.hasOwn(TABLES, ext) && isText && !/^\s*</.test(head.toString());
  return isTable ? { ext, mime: TABLES[ext]! } : undefined;
}
