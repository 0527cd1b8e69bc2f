import { QuoteType, Tokenizer } from 'htmlparser2';
import { wordSet } from '../../common/text.ts';
import type { TextSpan } from '../spans.ts';
import { readAttribute, readShortcode, SHORTCODE } from './attributes.ts';
import { readData } from './data.ts';
import { BARE_ATTRIBUTE, BLOCK_STRING, HTML_TEXT, QUOTED_ATTRIBUTE, UNMARKED_TEXT } from './encodings.ts';
import { parseJsonData } from './json.ts';
import type { PartSink, Place } from './part.ts';
import type { Passage, Range } from './passage.ts';
import { readStyle } from './style.ts';

/** Tags that a sentence runs through. */
const INLINE = wordSet(
  'a abbr b bdi bdo big br cite code data del dfn em font i ins kbd mark q s samp small span strike strong sub sup time tt u var wbr',
);
const BLOCK_COMMENT = /^\s*(\/?)wp:([\w/-]+)\s*/;
/** WordPress makes paragraphs at blank lines. */
const BLANK_LINE = /\n[ \t\r]*\n\s*/g;

export function looksLikeHtml(text: string): boolean {
  return /<\/[a-z]|<(?:br|img|hr|p)\b|<!--|&(?:#\d+|#x[\da-f]+|[a-z][a-z\d]+);|\[[a-z][\w-]*\s+[\w-]+=|\[\/[a-z]/i.test(
    text,
  );
}

/** HTML with WordPress's blocks and shortcodes. Running text is one part a paragraph, whatever inline tags it has. */
export function readHtml(source: Passage, outer: Place, sink: PartSink): void {
  const html = source.text;
  const encoding = looksLikeHtml(html) ? HTML_TEXT : UNMARKED_TEXT;
  const shortcodes = html.matchAll(SHORTCODE);
  let shortcode = shortcodes.next().value;
  const blocks: string[] = [];
  let count = 0;
  /** The tag that the present text stands in. */
  let holder = '';
  let run: Range & { markup: TextSpan[]; hasWords: boolean } = { start: 0, end: 0, markup: [], hasWords: false };
  let tag = { name: '', start: 0, attributes: [] as [string, Passage][] };
  let attribute = { name: '', start: -1, end: -1 };
  /** A shortcode's settings may hold tags, which are read with it. */
  let readUpTo = 0;

  const placeOf = (label: string): Place => ({
    path: `${outer.path}/${count++}`,
    label: label || outer.label,
    within: blocks.at(-1) ?? outer.within,
  });

  function endRun(next: number): void {
    if (run.hasWords) {
      const markup = run.markup.length > 0 ? run.markup : undefined;
      sink.add(source.slice(run.start, run.end, encoding, { markup }), placeOf(holder), 'prose', true);
    }
    run = { start: next, end: next, markup: [], hasWords: false };
  }

  /** What the tokenizer passed over without a word is kept like a tag. */
  function extendRun(start: number, end: number): void {
    if (start > run.end) run.markup.push({ start: run.end, end: start, text: '' });
    run.end = end;
  }

  function addWords(start: number, end: number): void {
    const add = (from: number, to: number): void => {
      extendRun(from, to);
      run.hasWords ||= /\S/.test(html.slice(from, to));
    };
    let at = start;
    for (const { 0: gap, index } of html.slice(start, end).matchAll(BLANK_LINE)) {
      add(at, Math.max(at, start + index - (html[start + index - 1] === '\r' ? 1 : 0)));
      endRun((at = start + index + gap.length));
    }
    add(at, end);
  }

  function addText(start: number, end: number): void {
    // The tokenizer gives a closing tag that never ends as text from -1.
    if (start < 0 || end <= readUpTo) return;
    if (holder === 'style') return readStyle(source.slice(start, end), placeOf(holder), sink);
    if (holder === 'script') return sink.add(source.slice(start, end), placeOf(holder), undefined);
    for (; shortcode && shortcode.index < end; shortcode = shortcodes.next().value) {
      if (shortcode.index < start) continue;
      addWords(Math.max(start, readUpTo), shortcode.index);
      endRun((readUpTo = shortcode.index + shortcode[0].length));
      readShortcode(source, shortcode, placeOf('').path, sink);
    }
    if (readUpTo < end) addWords(Math.max(start, readUpTo), end);
  }

  function addTag(name: string, start: number, end: number, opens: boolean): void {
    if (start < readUpTo) return;
    if (INLINE.has(name)) {
      extendRun(start, end);
      run.markup.push({ start, end, text: name === 'br' ? '\n' : '' });
    } else {
      endRun(end);
      if (name !== 'img') holder = opens ? name : '';
    }
    if (!opens) return;
    const isButton = tag.attributes.some(([key, { text }]) => key === 'type' && /^(submit|button|reset)$/i.test(text));
    for (const [key, value] of tag.attributes) readAttribute(value, placeOf(key), isButton, sink);
  }

  function addComment(start: number, end: number, closing: number): void {
    if (start < readUpTo) return;
    endRun(end + 1);
    const comment = html.slice(start, end - closing);
    const [head, closes, name = ''] = BLOCK_COMMENT.exec(comment) ?? [];
    if (head === undefined) return sink.add(source.slice(start, end - closing), placeOf('comment'), 'identifier');
    if (closes) return void blocks.pop();
    blocks.push(name);
    const settings = source.slice(
      start + head.length,
      start + Math.max(head.length, comment.length - (comment.endsWith('/') ? 1 : 0)),
    );
    const data = settings.text === '' ? undefined : parseJsonData(settings, BLOCK_STRING);
    if (data) readData(data, placeOf(name), 'document', sink);
    else if (settings.text !== '') sink.addBroken(settings, placeOf(name));
    if (comment.endsWith('/')) blocks.pop();
  }

  const ignore = (): void => undefined;
  const endOpenTag = (end: number): void => addTag(tag.name, tag.start, end + 1, true);
  const tokenizer = new Tokenizer(
    { decodeEntities: false },
    {
      ontext: addText,
      onopentagname: (start, end) =>
        (tag = { name: html.slice(start, end).toLowerCase(), start: start - 1, attributes: [] }),
      onattribname: (start, end) => (attribute = { name: html.slice(start, end).toLowerCase(), start: -1, end: -1 }),
      onattribdata(start, end) {
        if (attribute.start < 0) attribute.start = start;
        attribute.end = end;
      },
      onattribend(quote) {
        if (attribute.start < 0) return;
        const spelling = quote === QuoteType.Unquoted ? BARE_ATTRIBUTE : QUOTED_ATTRIBUTE;
        tag.attributes.push([attribute.name, source.slice(attribute.start, attribute.end, spelling)]);
      },
      onopentagend: endOpenTag,
      onselfclosingtag: endOpenTag,
      onclosetag(start, end) {
        const close = html.indexOf('>', end);
        addTag(
          html.slice(start, end).toLowerCase(),
          html.lastIndexOf('<', start),
          close < 0 ? html.length : close + 1,
          false,
        );
      },
      oncomment: addComment,
      onattribentity: ignore,
      oncdata: ignore,
      ondeclaration: ignore,
      onend: ignore,
      onprocessinginstruction: ignore,
      ontextentity: ignore,
    },
  );
  tokenizer.write(html);
  tokenizer.end();
  endRun(html.length);
}
