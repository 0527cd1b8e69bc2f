import { unescape } from 'node:querystring';

/** The smaller, turned and edited copies that sites make of a picture, and name after it. */
const COPY_MARKS = /(?:-\d+x\d+|-scaled|-rotated|-e\d{13}|@2x)+(?=\.\w+$)/;
/** What an optimiser adds to the name of its own copy. */
const SECOND_EXTENSION = /(\.(?:jpe?g|png|gif))\.(?:webp|avif)$/i;

/** `host` is empty for a relative link. `path` is decoded, has no slash at its end, and has a query only if that is all. */
export type Place = { host: string; path: string };

const NO_HOST = 'relative.invalid';

/** Undefined for what leads to no page or file, such as `tel:` or `#top`. */
export function placeOf(address: string): Place | undefined {
  const url = address.startsWith('#') ? null : URL.parse(address, `https://${NO_HOST}/`);
  if (!url?.protocol.startsWith('http')) return undefined;
  const path = unescape(url.pathname).normalize().replace(/\/$/, '');
  const namesNothing = /^(\/index\.php)?$/.test(path) || /^\?(p|page_id|cat)=/.test(url.search);
  return {
    host: url.host === NO_HOST ? '' : url.host.replace(/^www\./, ''),
    path: namesNothing ? path + url.search : path,
  };
}

export function originalPath(path: string): string {
  return path.replace(SECOND_EXTENSION, '$1').replace(COPY_MARKS, '');
}

/** What an address is filed under. All copies of a picture share it. */
export function lastPartOf(path: string): string {
  return originalPath(path.slice(path.lastIndexOf('/') + 1));
}

/** Whether `linked` is the file at `path`, or a copy that was made of it. */
export function isCopyOf(path: string, linked: string): boolean {
  // A file that was uploaded under the name of a copy is not the picture that it is named after.
  const stem = path.replace(/(?:-scaled|-rotated|-e\d{13})*\.\w+$/, '');
  return originalPath(linked) === originalPath(path) && linked.startsWith(stem);
}
