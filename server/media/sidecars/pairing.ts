import { basename, dirname } from 'node:path';
import { hasMediaExtension, stemOf } from '../prepare/names.ts';

/** Takeout cuts a sidecar's name to this many characters, before its number and `.json`. */
const TAKEOUT_NAME_LENGTH = 46;
const TAKEOUT_SUFFIX = 'supplemental-metadata';
const COPY_NUMBER = /\(\d+\)$/;
/** An edited copy shares its original's sidecar. */
const EDITED = /-(edited|bearbeitet|modifié|editado|ערוך|נערך)$/;

type File = { path: string };

export const isSidecar = ({ path }: File): boolean => /\.(xmp|json)$/i.test(path);

const nameOf = ({ path }: File): string => basename(path).normalize('NFC').toLowerCase();

/** `a.jpg.supplemental-me(1).json` and `a.jpg(1).json` both come to `a.jpg(1).json`. */
function keyOf(sidecar: File): string {
  const name = nameOf(sidecar);
  if (name.endsWith('.xmp')) return name;
  const stem = name.slice(0, -'.json'.length);
  const [number = ''] = COPY_NUMBER.exec(stem) ?? [];
  const bare = stem
    .replace(COPY_NUMBER, '')
    .replace(/\.([^.]*)$/, (ending, suffix: string) => (TAKEOUT_SUFFIX.startsWith(suffix) ? '' : ending));
  return `${bare}${number}.json`;
}

/** The surest first. Takeout moves the number of `a(1).jpg` behind the extension. */
function takeoutKeys(name: string): string[] {
  const extension = name.slice(stemOf(name).length);
  const [number = ''] = COPY_NUMBER.exec(stemOf(name)) ?? [];
  const original = stemOf(name).replace(COPY_NUMBER, '').replace(EDITED, '') + extension;
  const spellings = [name, original + number, original.slice(0, TAKEOUT_NAME_LENGTH) + number];
  return [...spellings, name.slice(0, TAKEOUT_NAME_LENGTH), stemOf(name)].map((key) => `${key}.json`);
}

/** For each picture or film, the sidecars beside it: at most one of each kind, Takeout's first. */
export function pairSidecars<Found extends File>(files: Found[]): Map<Found, Found[]> {
  const pairs = new Map<Found, Found[]>();
  for (const folder of Map.groupBy(files, ({ path }) => dirname(path)).values()) {
    const sidecars = new Map(folder.filter(isSidecar).map((sidecar) => [keyOf(sidecar), sidecar]));
    const first = (keys: string[]): Found[] => keys.flatMap((key) => sidecars.get(key) ?? []).slice(0, 1);
    for (const file of sidecars.size > 0 ? folder : []) {
      const name = nameOf(file);
      const own = [...first(takeoutKeys(name)), ...first([`${name}.xmp`, `${stemOf(name)}.xmp`])];
      if (own.length > 0 && hasMediaExtension(name)) pairs.set(file, own);
    }
  }
  return pairs;
}
