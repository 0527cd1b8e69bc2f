import type { Node } from 'prosemirror-model';
import { type Command, type EditorState, TextSelection, type Transaction } from 'prosemirror-state';
import { attributesOf, type Manuscript, type PassageAttributes, schema } from './schema.ts';

/** What no edit may alter: the sections, in their order, and the pictures and other fixtures. */
function structureOf(doc: Node): string {
  const parts: (number | string)[] = [];
  let section: number | undefined;
  doc.descendants((node) => {
    if (node.type === schema.nodes.figure || node.type === schema.nodes.fixture) parts.push(node.type.name);
    if (node.type === schema.nodes.passage && node.attrs.section !== section)
      parts.push((section = attributesOf(node).section));
  });
  return parts.join();
}

export function keepsStructure(transaction: Transaction): boolean {
  return !transaction.docChanged || structureOf(transaction.doc) === structureOf(transaction.before);
}

/** Where the selection holds more than words, only the words go. */
export function withoutSelected(state: EditorState): Transaction {
  const { from, to, empty } = state.selection;
  if (empty) return state.tr;
  const { $from, $to } = TextSelection.between(state.doc.resolve(from), state.doc.resolve(to));
  const whole = state.tr.setSelection(new TextSelection($from, $to)).delete($from.pos, $to.pos);
  if (keepsStructure(whole)) return whole.ensureMarks($from.marksAcross($to) ?? []);
  const words = state.tr;
  state.doc.nodesBetween(from, to, (node, at) => {
    if (!node.isText && node.type !== schema.nodes.lineBreak) return;
    words.delete(words.mapping.map(Math.max(at, from)), words.mapping.map(Math.min(at + node.nodeSize, to)));
  });
  return words.setSelection(TextSelection.create(words.doc, $from.pos));
}

/** Backspace or Delete. The caret steps over what cannot be deleted. */
export function deleting(direction: -1 | 1): Command {
  return (state, dispatch) => {
    const { $from, empty } = state.selection;
    const neighbour = direction < 0 ? $from.nodeBefore : $from.nodeAfter;
    if (!empty) dispatch?.(withoutSelected(state));
    else if (neighbour?.type === schema.nodes.fixture)
      dispatch?.(state.tr.setSelection(TextSelection.create(state.doc, $from.pos + direction)));
    else return false;
    return true;
  };
}

/** The passage that Enter starts. Undefined where a passage cannot have a sibling, as in a table's cell. */
function nextPassage(passage: Node, isAtEnd: boolean, text: Manuscript): PassageAttributes | undefined {
  const { section, tag, open, close } = attributesOf(passage);
  const { lineEnd } = text;
  const isBlock = open.startsWith('<!--');
  const fresh = { section, origin: null, isChanged: false, gap: isBlock || !open ? lineEnd + lineEnd : lineEnd };
  if (!open && tag) return undefined;
  if (!open && text.hasBareParagraphs) return { ...fresh, tag, open, close };
  const endsHeading = isAtEnd && tag.startsWith('h');
  // An id or an anchor may stand only once on a page.
  if (open && !endsHeading && !/\sid=|"(anchor|metadata)"/.test(open)) return { ...fresh, tag, open, close };
  const [element, block] = tag === 'li' ? ['li', 'list-item'] : ['p', 'paragraph'];
  const [opener, closer] = isBlock ? [`<!-- wp:${block} -->${lineEnd}`, `${lineEnd}<!-- /wp:${block} -->`] : ['', ''];
  return { ...fresh, tag: element, open: `${opener}<${element}>`, close: `</${element}>${closer}` };
}

/** `paragraphs` may be added to it, or only `lines`, or it is one `line`, as a title is. */
export type Shape = 'paragraphs' | 'lines' | 'line';

export function breakText(transaction: Transaction, text: Manuscript, shape: Shape): Transaction {
  const { $from } = transaction.selection;
  const isAtEnd = $from.parentOffset === $from.parent.content.size;
  const attrs = shape === 'paragraphs' && nextPassage($from.parent, isAtEnd, text);
  if (attrs) return transaction.split($from.pos, 1, [{ type: schema.nodes.passage, attrs }]);
  return transaction.replaceSelectionWith(schema.node('lineBreak', { source: text.isHtml ? '<br>' : text.lineEnd }));
}

/** Whatever is pasted arrives as words. */
export function pasted(state: EditorState, words: string, text: Manuscript, shape: Shape): Transaction {
  const transaction = withoutSelected(state);
  const lines = words.split(shape === 'paragraphs' ? /[\r\n]+/ : /\r?\n/);
  for (const [index, line] of (shape === 'line' ? [lines.filter(Boolean).join(' ')] : lines).entries()) {
    if (index > 0) breakText(transaction, text, shape);
    if (line) transaction.insertText(line);
  }
  return transaction;
}
