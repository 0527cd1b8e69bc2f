import { Parser } from 'htmlparser2';
import { asText, type Json } from '../../common/json.ts';
import { shorten } from '../../common/text.ts';

/** Keeps no list of open tags, which takes quadratic time over tags that are never closed. */
export class FlatParser extends Parser {
  protected override isVoidElement(): boolean {
    return true;
  }
}

/** One line of what a visitor would read. */
export function plainText(html: Json | undefined, maxLength = Infinity): string {
  let text = '';
  new FlatParser({ ontext: (part) => (text += part) }).end(asText(html));
  return shorten(text.replaceAll(/\s+/g, ' ').trim(), maxLength);
}
