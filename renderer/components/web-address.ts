/** An address that a site gave becomes a link only if this holds. */
export function isWebAddress(address: string | undefined): boolean {
  return /^https?:$/.test(URL.parse(address ?? '')?.protocol ?? '');
}
