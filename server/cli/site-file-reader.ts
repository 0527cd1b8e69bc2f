import { parse, printParseErrorCode, visit } from 'jsonc-parser';
import { createReadStream } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { isObject, type JsonObject } from '../common/json.ts';
import { pastedPath } from '../common/input/pasted.ts';
import { codeOf, Problem } from '../common/problem.ts';

/** A real one is a few hundred bytes, and three levels deep. */
export const MAX_SITE_FILE_BYTES = 64 * 1024;
const MAX_DEPTH = 20;
const BACKSLASH_HINT = 'Write each backslash twice, or use / in a path.';
const JSONC = { allowTrailingComma: true };

const invalid = (message: string): Problem => new Problem('invalid_site_file', message);

function hintFor(reason: string, text: string, offset: number): string {
  const rest = text.slice(offset);
  if (/^[“”„‘’']/.test(rest)) return 'Put names and values in straight double quotes (").';
  if (/^[\p{Cf}\p{Zs}]/u.test(rest))
    return 'An invisible character stands there, as in text copied from a page or a chat. Type that line again.';
  if (rest.startsWith('```')) return 'Remove the lines that start with ```.';
  if (rest.startsWith('\\rtf')) return 'It was saved as rich text. Save it as plain text.';
  if (/escape|unicode/.test(reason)) return BACKSLASH_HINT;
  if (reason === 'invalid symbol' && text[offset - 1] === '"')
    return 'Write a quotation mark inside a value as \\", and a comma between values.';
  return 'It should look like {"name": "blog", "kind": "wordpress", "url": "...", "user": "...", "password": "..."}.';
}

/** Errors name a line and never quote it, because it may hold a password. */
export function parseSiteFile(bytes: Uint8Array): JsonObject {
  let text: string;
  try {
    text = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw invalid('The site file is not UTF-8 text. Save it again with the encoding UTF-8.');
  }
  const openObjects: Set<string>[] = [];
  const open = (): void => {
    if (openObjects.push(new Set()) > MAX_DEPTH)
      throw invalid(`The site file nests more than ${MAX_DEPTH} levels deep.`);
  };
  const close = (): void => void openObjects.pop();
  visit(
    text,
    {
      onObjectBegin: open,
      onArrayBegin: open,
      onObjectEnd: close,
      onArrayEnd: close,
      onObjectProperty(key, _offset, _length, line) {
        if (openObjects.at(-1)?.has(key))
          throw invalid(`Line ${line + 1} of the site file gives "${key}" a second time. Keep one.`);
        openObjects.at(-1)?.add(key);
      },
      onError(code, offset, _length, line, column) {
        const reason = printParseErrorCode(code)
          .replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
          .toLowerCase();
        const hint = hintFor(reason, text, offset);
        throw invalid(`The site file is not valid JSON at line ${line + 1}, column ${column + 1} (${reason}). ${hint}`);
      },
    },
    JSONC,
  );
  const value: unknown = parse(text, [], JSONC);
  if (!isObject(value)) throw invalid('The site file must hold one site, as one {...} object.');
  return value;
}

/** The server may run in another folder, so a key or certificate named beside the site file needs its full path. */
function anchorPaths(site: JsonObject, folder: string): void {
  const { ssh, tls } = isObject(site.database) ? site.database : ({} as JsonObject);
  for (const [settings, key] of [
    [ssh, 'keyFile'],
    [tls, 'caFile'],
  ] as const) {
    if (!isObject(settings)) continue;
    const path = settings[key];
    if (typeof path !== 'string' || !path.trim()) continue;
    // In JSON, the \t of C:\temp is a tab.
    if (/\p{Cc}/u.test(path)) throw invalid(`"${key}" is not a path as it stands. ${BACKSLASH_HINT}`);
    settings[key] = resolve(folder, pastedPath(path));
  }
}

/** `-` is standard input. The server checks the settings themselves. */
export async function readSiteFile(path: string): Promise<JsonObject> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of (path === '-' ? process.stdin : createReadStream(path)) as AsyncIterable<Buffer>) {
      chunks.push(chunk);
      if ((size += chunk.length) > MAX_SITE_FILE_BYTES) break;
    }
  } catch (error) {
    const reason = codeOf(error) === 'ENOENT' ? 'does not exist' : 'is not a file that you can read';
    throw invalid(`${path} ${reason}. Give the path of a site file, or - to read it from standard input.`);
  }
  if (size > MAX_SITE_FILE_BYTES)
    throw invalid(`This is larger than any site file (${MAX_SITE_FILE_BYTES / 1024} KB). Check the path.`);
  const site = parseSiteFile(Buffer.concat(chunks));
  anchorPaths(site, path === '-' ? '.' : dirname(path));
  return site;
}
