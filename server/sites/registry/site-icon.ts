import { decodeHTMLAttribute } from 'entities';
import { unlessProblem } from '../../common/problem.ts';
import { textOfVisit, Visitor } from '../http/visitor.ts';

const MAX_PAGE_BYTES = 4_000_000;
const MAX_ICON_BYTES = 300_000;
const TIME_LIMIT_MS = 10_000;
const ICON_LINK = /<link\s[^<>]{0,500}\brel=["']?(?:shortcut )?icon\b[^<>]{0,500}>/i;

const SIGNATURES: [start: RegExp, type: string][] = [
  [/^89504e47/, 'png'],
  [/^ffd8ff/, 'jpeg'],
  [/^47494638/, 'gif'],
  [/^52494646.{8}57454250/, 'webp'],
  [/^00000100/, 'x-icon'],
];

async function readIcon(url: string): Promise<Buffer | undefined> {
  const visitor = new Visitor(url, { signal: AbortSignal.timeout(TIME_LIMIT_MS) });
  const home = new URL(`${url}/`);
  const link = ICON_LINK.exec(textOfVisit(await visitor.read(home.href, MAX_PAGE_BYTES, /html/)))?.[0] ?? '';
  const named = URL.parse(decodeHTMLAttribute(/\bhref=["']([^"']+)/i.exec(link)?.[1] ?? '/favicon.ico'), home.href);
  const address = named?.origin === home.origin ? named : new URL('/favicon.ico', home);
  return (await visitor.read(address.href, MAX_ICON_BYTES, /^(?!text\/html)/)).body;
}

/** The picture that a browser's tab shows, as a `data:` address. The site's own host is asked for it, with no login. */
export async function siteIcon(url: string): Promise<string | null> {
  const bytes = await readIcon(url).catch(unlessProblem);
  const type = bytes && SIGNATURES.find(([start]) => start.test(bytes.toString('hex', 0, 12)))?.[1];
  return type ? `data:image/${type};base64,${bytes.toString('base64')}` : null;
}
