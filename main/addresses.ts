/** Other schemes start programs or open files, and the page shows links that a site or an agent wrote. */
const OUTSIDE_SCHEMES = new Set(['https:', 'http:', 'mailto:']);

export function isOwnPage(address: string | undefined, page: string | undefined): boolean {
  const [asked, own] = [URL.parse(address ?? ''), URL.parse(page ?? '')];
  return asked !== null && own !== null && asked.protocol === own.protocol && asked.origin === own.origin;
}

export function mayOpenOutside(address: string, page: string | undefined): boolean {
  return OUTSIDE_SCHEMES.has(URL.parse(address)?.protocol ?? '') && !isOwnPage(address, page);
}
