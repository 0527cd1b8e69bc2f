const LOOPBACK = /^(localhost|127(\.(25[0-5]|2[0-4]\d|1?\d?\d)){3}|::1|\[::1\])$/i;

/** By the name alone, as typed or as a URL spells it. What is sent there crosses no network. */
export function isThisMachine(host: string): boolean {
  return LOOPBACK.test(host);
}
