import { escapeText } from 'entities/escape';
import { QuoteType, Tokenizer } from 'htmlparser2';
import type { TextSpan } from '../spans.ts';
import { encodeBlockString, isAddress, literalSpans, mayChangeAddress, type Replacement } from './spellings.ts';
import { type InnerSpans, isJson, jsonSpans } from './structured.ts';

const WORDED_ATTRIBUTES = /^(alt|title|value|placeholder|label|content|aria-label|aria-description)$/i;
const ADDRESS_ATTRIBUTES = /^(href|src|srcset|cite|action|poster)$/i;
const SHORTCODE = /\[\/?[a-z][\w-]*(?:\s[^[\]]*)?\]/gi;
const QUOTED = /"([^"]*)"|'([^']*)'/g;
const BLOCK_COMMENT = /^(\s*wp:[\w/-]+\s+)(\{[^]*\})\s*\/?$/;

function escapeQuoted(text: string): string {
  return escapeText(text).replace(/["'[\]]/g, (character) =>
    character === '"' ? '&quot;' : `&#0${character.charCodeAt(0)};`,
  );
}

/** Text between tags. In a shortcode only quoted values change, and a bare link changes as an address does. */
function textSpans(text: string, offset: number, { find, replace, finder }: Replacement): TextSpan[] {
  const spans: TextSpan[][] = [];
  const addWords = (from: number, to: number, escape: (replacement: string) => string): void => {
    const part = text.slice(from, to);
    if (!finder.isIn(part)) return;
    const wholeLink = isAddress(part) ? part : undefined;
    const escaped = escape(replace);
    const spell = (_matched: string, at: number): string | undefined => {
      const link = /https?:\/\/\S*$/i.exec(part.slice(Math.max(0, at - 300), at))?.[0] ?? wholeLink;
      return link === undefined || mayChangeAddress(link, find) ? escaped : undefined;
    };
    spans.push(literalSpans(part, offset + from, finder, spell));
  };
  let position = 0;
  for (const { 0: shortcode, index } of text.matchAll(SHORTCODE)) {
    addWords(position, index, escapeText);
    for (const quoted of shortcode.matchAll(QUOTED))
      addWords(index + quoted.index + 1, index + quoted.index + quoted[0].length - 1, escapeQuoted);
    position = index + shortcode.length;
  }
  addWords(position, text.length, escapeText);
  return spans.flat();
}

/** Changes what a reader sees or follows. Tags, classes, styles and scripts stay as they are. */
export function markupSpans(html: string, replacement: Replacement, inBlock: InnerSpans): TextSpan[] {
  const { find, replace, finder } = replacement;
  const spans: TextSpan[][] = [];
  let [tag, attribute] = ['', ''];
  let value: { start: number; end: number } | undefined;
  const ignore = (): void => undefined;
  const tokenizer = new Tokenizer(
    { decodeEntities: false },
    {
      onopentagname: (start, end) => (tag = html.slice(start, end).toLowerCase()),
      onclosetag: () => (tag = ''),
      ontext(start, end) {
        if (tag !== 'script' && tag !== 'style') spans.push(textSpans(html.slice(start, end), start, replacement));
      },
      onattribname: (start, end) => ([attribute, value] = [html.slice(start, end), undefined]),
      onattribdata: (start, end) => (value = { start: value?.start ?? start, end }),
      onattribend(quote) {
        if (!value || (quote === QuoteType.Unquoted && /[\s=`]|^$/.test(replace))) return;
        const text = html.slice(value.start, value.end);
        if (!finder.isIn(text)) return;
        const mayChange = ADDRESS_ATTRIBUTES.test(attribute)
          ? mayChangeAddress(text, find)
          : WORDED_ATTRIBUTES.test(attribute);
        if (mayChange) spans.push(literalSpans(text, value.start, finder, () => escapeQuoted(replace)));
      },
      oncomment(start, end, endOffset) {
        const [, head = '', json = ''] = BLOCK_COMMENT.exec(html.slice(start, end - endOffset)) ?? [];
        if (isJson(json)) spans.push(jsonSpans(json, start + head.length, inBlock, encodeBlockString));
      },
      onattribentity: ignore,
      oncdata: ignore,
      ondeclaration: ignore,
      onend: ignore,
      onopentagend: ignore,
      onprocessinginstruction: ignore,
      onselfclosingtag: ignore,
      ontextentity: ignore,
    },
  );
  tokenizer.write(html);
  tokenizer.end();
  return spans.flat();
}
