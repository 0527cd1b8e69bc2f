import { decodeHTMLAttribute } from 'entities/decode';
import { Tokenizer } from 'htmlparser2';

export interface Token {
  /** `sealed` is an element that is taken whole, such as a script. */
  kind: 'text' | 'open' | 'close' | 'comment' | 'sealed';
  source: string;
  tag: string;
  attributes: Map<string, string>;
}

const SEALED = /^(script|style|textarea|title|xmp|svg|math|iframe|object|video|audio|select|template|noscript)$/;
/** A browser takes `<dana@example.com>` for a tag too, but whoever wrote it did not. */
const TAG_NAME = /^[a-z][a-z\d:-]*$/;

export function textToken(source: string): Token {
  return { kind: 'text', source, tag: '', attributes: new Map() };
}

export function sourceOf(tokens: Token[]): string {
  return tokens.map(({ source }) => source).join('');
}

/** Every character of the HTML is in exactly one token. */
export function tokensOf(html: string): Token[] {
  const tokens: Token[] = [];
  let position = 0;
  let opening = { start: 0, tag: '', attributes: new Map<string, string>() };
  let [attribute, value] = ['', ''];
  let sealedDepth = 0;

  function add(kind: Token['kind'], start: number, end: number, tag = '', attributes = opening.attributes): void {
    if (start < position || (tag && !TAG_NAME.test(tag))) return;
    if (sealedDepth > 0) {
      const sealed = tokens.at(-1)!;
      if (tag === sealed.tag) sealedDepth += kind === 'open' ? 1 : -1;
      sealed.source += html.slice(position, end);
    } else {
      if (start > position) tokens.push(textToken(html.slice(position, start)));
      const isSealed = kind === 'open' && SEALED.test(tag);
      if (isSealed && html[end - 2] !== '/') sealedDepth = 1;
      tokens.push({ kind: isSealed ? 'sealed' : kind, source: html.slice(start, end), tag, attributes });
    }
    position = end;
  }
  const opened = (end: number): void => add('open', opening.start, end + 1, opening.tag);
  const comment = (start: number, end: number): void => add('comment', html.lastIndexOf('<', start - 1), end + 1);
  const ignore = (): void => undefined;
  const tokenizer = new Tokenizer(
    { decodeEntities: false },
    {
      onopentagname(start, end) {
        opening = { start: start - 1, tag: html.slice(start, end).toLowerCase(), attributes: new Map() };
      },
      onattribname: (start, end) => ([attribute, value] = [html.slice(start, end).toLowerCase(), '']),
      onattribdata: (start, end) => (value += html.slice(start, end)),
      onattribend: () => opening.attributes.set(attribute, decodeHTMLAttribute(value)),
      onopentagend: opened,
      onselfclosingtag: opened,
      onclosetag(start, end) {
        const last = html.indexOf('>', end);
        if (last >= 0) add('close', html.lastIndexOf('<', start), last + 1, html.slice(start, end).toLowerCase());
      },
      oncomment: comment,
      oncdata: comment,
      ondeclaration: comment,
      onprocessinginstruction: comment,
      onattribentity: ignore,
      onend: ignore,
      ontext: ignore,
      ontextentity: ignore,
    },
  );
  tokenizer.write(html);
  tokenizer.end();
  if (sealedDepth > 0) tokens.at(-1)!.source += html.slice(position);
  else if (position < html.length) tokens.push(textToken(html.slice(position)));
  return tokens;
}
