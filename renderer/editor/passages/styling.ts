import { escapeAttribute } from 'entities/escape';
import type { Mark } from 'prosemirror-model';
import type { Command, EditorState, Transaction } from 'prosemirror-state';
import { type ElementAttributes, lookOf, schema } from './schema.ts';

export type Style = 'strong' | 'em';

const HREF = /(?<=\shref\s*=\s*)("[^"]*"|'[^']*'|[^\s>]+)/i;

export function marksStyled({ selection, storedMarks, doc }: EditorState, style: Style): Mark[] {
  const marks = selection.empty ? [...(storedMarks ?? selection.$from.marks())] : [];
  if (!selection.empty) doc.nodesBetween(selection.from, selection.to, (node) => void marks.push(...node.marks));
  return marks.filter((mark) => lookOf(mark) === style);
}

export function toggling(style: Style): Command {
  return (state, dispatch) => {
    const { from, to, empty } = state.selection;
    const [present, transaction] = [marksStyled(state, style), state.tr];
    for (const mark of present) {
      if (empty) transaction.removeStoredMark(mark);
      else transaction.removeMark(from, to, mark);
    }
    const added = schema.mark('style', { tag: style, open: `<${style}>`, close: `</${style}>` });
    if (present.length === 0 && empty) transaction.addStoredMark(added);
    else if (present.length === 0) transaction.addMark(from, to, added);
    dispatch?.(transaction);
    return true;
  };
}

export interface LinkPlace {
  from: number;
  to: number;
  mark?: Mark;
}

/** The whole link that the selection starts in, or else the selected words. */
export function linkPlace({ selection: { $from, from, to, empty } }: EditorState): LinkPlace | undefined {
  const touched = [$from.nodeAfter, empty ? $from.nodeBefore : null].flatMap((node) => node?.marks ?? []);
  const mark = schema.marks.link.isInSet(touched);
  if (!mark) return empty ? undefined : { from, to };
  let place: LinkPlace | undefined;
  let at = $from.start();
  for (const node of $from.parent.children) {
    const end = at + node.nodeSize;
    if (mark.isInSet(node.marks)) place = { from: place?.from ?? at, to: end, mark };
    else if (at >= from && place) break;
    else place = undefined;
    at = end;
  }
  return place;
}

/** What a person typed, as a link's address. Undefined for what is none, a script among them. */
export function addressFrom(typed: string): string | undefined {
  const text = typed.trim();
  if (/^(https?:\/\/\S|mailto:\S|tel:\S|[/#])/i.test(text)) return text;
  if (/^[^\s@:/]+@[^\s@:/]+$/.test(text)) return `mailto:${text}`;
  return /^[^\s:/.]+(\.[^\s:/.]+)+([/?#]|$)/.test(text) ? `https://${text}` : undefined;
}

/** A link that is there keeps all its other attributes. Without an address, its words stay and it goes. */
export function linked(state: EditorState, { from, to, mark }: LinkPlace, address: string | undefined): Transaction {
  const transaction = state.tr.removeMark(from, to, schema.marks.link);
  if (address === undefined) return transaction;
  const element = (mark?.attrs ?? { tag: 'a', open: '<a href="">', close: '</a>', order: -1 }) as ElementAttributes;
  const open = element.open.replace(HREF, () => `"${escapeAttribute(address)}"`);
  return transaction.addMark(from, to, schema.mark('link', { ...element, open, address }));
}
