import { decodeHTML } from 'entities/decode';
import type { Mark, Node } from 'prosemirror-model';
import { attributesOf, type ElementAttributes, type Manuscript, schema } from './schema.ts';

const ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };
const LONGEST_ENTITY = 34;

function escaped(text: string): string {
  return text.replace(/[&<>]/g, (character) => ESCAPES[character]!);
}

/** A bare `<` or `&` stays bare, unless what was typed after it would make markup of it. */
function wouldBeMarkup(source: string, following: string): boolean {
  if (source === '<') return /^[a-z/!?]/i.test(following);
  return source === '&' && decodeHTML(`&${following}`) !== `&${decodeHTML(following)}`;
}

function spelt(node: Node, next: Node | null, isHtml: boolean): string {
  if (!node.isText) return node.attrs.source as string;
  const plain = isHtml ? escaped : String;
  const spelling = schema.marks.spelling.isInSet(node.marks)?.attrs as { text: string; source: string } | undefined;
  if (!spelling) return plain(node.text!);
  const [first = '', ...others] = node.text!.split(spelling.text);
  const tails = others.map((tail, index) => {
    const following = (index === others.length - 1 ? tail + (next?.text ?? '') : tail).slice(0, LONGEST_ENTITY);
    return (
      (isHtml && wouldBeMarkup(spelling.source, following) ? escaped(spelling.text) : spelling.source) + plain(tail)
    );
  });
  return plain(first) + tails.join('');
}

function elementOf(mark: Mark): ElementAttributes {
  return mark.attrs as ElementAttributes;
}

function writeWords(passage: Node, isHtml: boolean): string {
  let written = '';
  const open: Mark[] = [];
  function moveInto(marks: Mark[]): void {
    const differs = open.findIndex((mark, depth) => !marks[depth]?.eq(mark));
    while (differs >= 0 && open.length > differs) written += elementOf(open.pop()!).close;
    for (const mark of marks.slice(open.length)) {
      written += elementOf(mark).open;
      open.push(mark);
    }
  }
  for (const [index, node] of passage.children.entries()) {
    const elements = node.marks.filter(({ type }) => type !== schema.marks.spelling);
    moveInto(elements.toSorted((one, other) => elementOf(one).order - elementOf(other).order));
    written += spelt(node, passage.maybeChild(index + 1), isHtml);
  }
  moveInto([]);
  return written;
}

/** The whole text again. Only what was typed can differ, and a paragraph that was emptied goes with its own tags. */
export function writeManuscript({ frame, originals, isHtml, lineEnd }: Manuscript, doc: Node): string {
  const sections = frame.map((markup) => [markup]);
  let previous: Node | undefined;
  for (const passage of doc.children) {
    if (passage.type !== schema.nodes.passage) continue;
    const { section, origin, gap, open, close } = attributesOf(passage);
    const original = origin === null ? undefined : originals[origin];
    const isUntouched = original?.node.content.eq(passage.content);
    const words = original && isUntouched ? original.source : writeWords(passage, isHtml);
    if (isHtml && !isUntouched && words.trim() === '') continue;
    const isFirst = sections[section]!.length === 1;
    // Two bare passages run into one unless an empty line parts them.
    const runsOn = !open && previous?.attrs.close === '' && !/\n\s*\n/.test(gap);
    sections[section]!.push(isFirst ? '' : runsOn ? lineEnd + lineEnd : gap, open, words, close);
    previous = passage;
  }
  return sections.flat().join('');
}
