import { Problem } from '../../common/problem.ts';

export const MAX_ADDRESS_LENGTH = 4000;
/** What comes along when an address is copied out of a message. */
const WRAPPING = /^[\s"'<(“”]+|(?<![\s"'>)“”.,])[\s"'>)“”.,]+$/g;
/** Also with a slip in its punctuation. */
const WEB_SCHEME = /^(https?)(?::\/*|\/\/+)/i;

/** The addresses that typed text may mean, the safer one first. */
export function readAddress(typed: string): URL[] {
  const text = typed.length > MAX_ADDRESS_LENGTH ? '' : typed.replaceAll(/\p{Cf}/gu, '').replaceAll(WRAPPING, '');
  const scheme = WEB_SCHEME.exec(text)?.[1];
  const rest = text.replace(WEB_SCHEME, '');
  const addresses = (scheme ? [scheme] : ['https', 'http']).map((each) => URL.parse(`${each}://${rest}`));
  const isPlain = (url: URL | null): url is URL => url !== null && !url.username && !url.password;
  if (!/^[a-z]+:\/\//i.test(rest) && addresses.every(isPlain)) return addresses;
  throw new Problem('invalid_address', 'That is not a web address. Type it as in a browser, such as example.com.');
}
