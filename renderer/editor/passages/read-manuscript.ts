import type { Node } from 'prosemirror-model';
import { blockNameIn } from '../../diff/names.ts';
import { fixtureOf, readText, readWords } from './read-words.ts';
import { type Fixture, type Manuscript, type PassageAttributes, schema } from './schema.ts';
import { sourceOf, textToken, type Token, tokensOf } from './tokens.ts';

const STRUCTURE =
  /^(p|h[1-6]|div|hr|[uod]l|li|d[dt]|table|t(head|body|foot|[rdh])|caption|col(group)?|figure|figcaption|blockquote|pre|section|article|aside|header|footer|nav|main|details|summary|form|fieldset|address|center)$/;
/** These can be added and removed whole, where any other element is part of the frame. */
const OWN_ELEMENT = /^(p|h[1-6]|li)$/;
const OWN_BLOCK = /^<!--\s*(\/?)wp:(paragraph|heading|list-item)\s/;
const EMPTY_LINE = /(\r?\n[ \t]*\r?\n\s*)/;

/** Where blocks hold no words yet, a place to type. It is written only once something is typed. */
const FIRST_BLOCK = {
  origin: null,
  tag: 'p',
  open: '\n\n<!-- wp:paragraph -->\n<p>',
  close: '</p>\n<!-- /wp:paragraph -->',
};

/** A stretch of words, or one piece of what lies between them. */
type Stretch = { words: Token[]; holder: string } | Token;

function isStructure({ kind, tag, source }: Token): boolean {
  return kind === 'comment' ? /^<!--\s*\/?wp:/.test(source) : STRUCTURE.test(tag);
}

function isBlank(stretch: Stretch | undefined): stretch is Token {
  return stretch !== undefined && 'kind' in stretch && stretch.kind === 'text' && !/[^ \t\r\n]/.test(stretch.source);
}

function stretchesOf(html: string): Stretch[] {
  const stretches: Stretch[] = [];
  const holders: string[] = [];
  let run: Token[] = [];

  function endRun(next?: Token): void {
    const holder = holders.at(-1) ?? '';
    const [last, source] = [stretches.at(-1), sourceOf(run)];
    const isEmptyElement = last && 'kind' in last && last.kind === 'open' && next?.kind === 'close' && source === '';
    if (run.some((token) => token.kind === 'text' && !isBlank(token))) {
      const lead = run[0]!.kind === 'text' ? /^[ \t\r\n]*/.exec(run[0]!.source)![0] : '';
      if (lead) run[0] = textToken(run[0]!.source.slice(lead.length));
      const end = run.at(-1)!;
      const kept = end.kind === 'text' && /\n\s*$/.test(end.source.slice(-200)) ? end.source.trimEnd() : end.source;
      run[run.length - 1] = { ...end, source: kept };
      stretches.push(textToken(lead), { words: run, holder }, textToken(end.source.slice(kept.length)));
    } else if (isEmptyElement && last.tag === next.tag && /^(p|h[1-6]|li|t[dh])$/.test(holder)) {
      stretches.push({ words: [], holder });
    } else for (const token of run) stretches.push(token);
    run = [];
  }

  for (const token of tokensOf(html)) {
    if (isStructure(token)) {
      endRun(token);
      stretches.push(token);
      if (token.kind === 'open' && !/^(hr|col)$/.test(token.tag)) holders.push(token.tag);
      if (token.kind === 'close' && holders.at(-1) === token.tag) holders.pop();
    } else if (token.kind === 'text' && holders.length === 0) {
      for (const [index, part] of token.source.split(EMPTY_LINE).entries()) {
        if (index % 2 === 1) endRun();
        if (part) (index % 2 === 1 ? stretches : run).push(textToken(part));
      }
    } else run.push(token);
  }
  endRun();
  return stretches;
}

/** How far the passage's own tags and block comments reach to each side. */
function ownMarkup(stretches: Stretch[], at: number): [first: number, last: number] {
  const beyond = (from: number, step: number): [number, Token | undefined] => {
    let index = from + step;
    while (isBlank(stretches[index])) index += step;
    const found = stretches[index];
    return [index, found && 'kind' in found ? found : undefined];
  };
  const [[first, open], [last, close]] = [beyond(at, -1), beyond(at, 1)];
  if (open?.kind !== 'open' || close?.kind !== 'close' || open.tag !== close.tag || !OWN_ELEMENT.test(open.tag))
    return [at, at];
  const [[blockFirst, opener], [blockLast, closer]] = [beyond(first, -1), beyond(last, 1)];
  const [opens, closes] = [OWN_BLOCK.exec(opener?.source ?? ''), OWN_BLOCK.exec(closer?.source ?? '')];
  return opens?.[1] === '' && closes?.[1] === '/' ? [blockFirst, blockLast] : [first, last];
}

function figureOf(token: Token): Fixture {
  const block = token.kind === 'comment' && token.source.endsWith('/-->') && blockNameIn(token.source);
  return block ? { kind: 'embed', name: block } : fixtureOf(token);
}

function readHtml(html: string, base: string): Omit<Manuscript, 'isHtml' | 'lineEnd'> {
  const stretches = stretchesOf(html);
  const hasBlocks = html.includes('<!-- wp:');
  const known = new Set(stretchesOf(base).map((stretch) => ('words' in stretch ? sourceOf(stretch.words) : '')));
  const nodes: Node[] = [];
  const frame: string[] = [];
  const originals: Manuscript['originals'] = [];
  const between = (from: number, to: number): Token[] => stretches.slice(from, to) as Token[];
  let [next, hasBareParagraphs] = [0, false];

  function addFigures(tokens: Token[]): void {
    for (const figure of tokens.map(figureOf)) if (figure.kind !== 'unseen') nodes.push(schema.node('figure', figure));
  }
  function addPassage(before: Token[], own: Partial<PassageAttributes>, words: Token[]): void {
    const [gap, source] = [sourceOf(before), sourceOf(words)];
    const startsSection = frame.length === 0 || !before.every(isBlank);
    addFigures(before);
    if (startsSection) frame.push(gap);
    const isBare = own.tag === '' && !hasBlocks;
    hasBareParagraphs ||= isBare && originals.at(-1)?.node.attrs.tag === '' && EMPTY_LINE.test(gap);
    const place = { section: frame.length - 1, origin: originals.length, gap: startsSection ? '' : gap };
    const content = readWords(words, { isHtml: true, keepsLines: isBare || own.tag === 'pre' });
    const node = schema.node('passage', { ...place, ...own, isChanged: base !== '' && !known.has(source) }, content);
    nodes.push(node);
    originals.push({ node, source });
  }

  for (const [at, stretch] of stretches.entries()) {
    if (!('words' in stretch)) continue;
    const [first, last] = ownMarkup(stretches, at);
    const own = { tag: stretch.holder, open: sourceOf(between(first, at)), close: sourceOf(between(at + 1, last + 1)) };
    addPassage(between(next, first), own, stretch.words);
    next = last + 1;
  }
  const rest = between(next, stretches.length);
  if (originals.length > 0) addFigures(rest);
  else addPassage(rest, hasBlocks ? FIRST_BLOCK : { tag: '' }, []);
  frame.push(next > 0 ? sourceOf(rest) : '');
  return { doc: schema.node('doc', null, nodes), frame, originals, hasBareParagraphs };
}

/** `base` is the text before the change, by which the changed passages are marked. */
export function readManuscript(text: string, isHtml: boolean, base = ''): Manuscript {
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  if (isHtml) return { ...readHtml(text, base), isHtml, lineEnd };
  const node = schema.node('passage', { section: 0, origin: 0 }, readText(text, [], { isHtml, keepsLines: true }));
  const doc = schema.node('doc', null, node);
  return { doc, isHtml, frame: ['', ''], originals: [{ node, source: text }], lineEnd, hasBareParagraphs: false };
}
