import { decodeHTMLAttribute } from 'entities';
import { Problem } from '../../common/problem.ts';
import { SiteHttp } from '../http/site-http.ts';

const MOST_BYTES = 300_000;
const TIME_LIMIT_MS = 5000;
const ICON_LINK = /<link\s[^<>]{0,500}\brel=["']?(?:shortcut )?icon\b[^<>]{0,500}>/i;

const SIGNATURES: [start: RegExp, type: string][] = [
  [/^89504e47/, 'png'],
  [/^ffd8ff/, 'jpeg'],
  [/^47494638/, 'gif'],
  [/^52494646.{8}57454250/, 'webp'],
  [/^00000100/, 'x-icon'],
];

async function startOf(http: SiteHttp, url: URL): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of await http.files.download(url)) {
    chunks.push(chunk);
    if ((bytes += chunk.length) > MOST_BYTES) break;
  }
  return Buffer.concat(chunks);
}

/** The picture that a browser's tab shows, as a `data:` address. Only from the site's own host, and with no login. */
export async function siteIcon(url: string): Promise<string | null> {
  const http = new SiteHttp({ url, timeoutMs: TIME_LIMIT_MS });
  try {
    const home = new URL(`${url}/`);
    const link = ICON_LINK.exec((await startOf(http, home)).toString())?.[0] ?? '';
    const named = URL.parse(decodeHTMLAttribute(/\bhref=["']([^"']+)/i.exec(link)?.[1] ?? '/favicon.ico'), home.href);
    const bytes = await startOf(http, named?.origin === home.origin ? named : new URL('/favicon.ico', home));
    const type = SIGNATURES.find(([start]) => start.test(bytes.toString('hex', 0, 12)))?.[1];
    return type && bytes.length <= MOST_BYTES ? `data:image/${type};base64,${bytes.toString('base64')}` : null;
  } catch (error) {
    if (error instanceof Problem) return null;
    throw error;
  } finally {
    await http.close();
  }
}
