import type { CardChange } from '../../server/mcp/card/diff.ts';
import type { CardStatus } from '../../server/mcp/card/resources.ts';
import type { Strings } from './strings.ts';

type Child = Node | string | false | undefined;

/** Whatever a site or an agent wrote enters the card only through here, as text. */
function element(tag: string, attributes: Record<string, string>, ...children: Child[]): HTMLElement {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children.filter((child): child is Node | string => Boolean(child)));
  return made;
}

const name = (text: string): HTMLElement => element('bdi', {}, text);
const note = (...children: Child[]): HTMLElement => element('p', { class: 'note' }, ...children);

export function stateOf({ status, undo, applied, size }: CardStatus): keyof Strings {
  if (undo === 'undone' || undo === 'partly_undone') return undo;
  return status === 'applied' && applied < size ? 'partlyApplied' : status;
}

function drawField({ label, pieces }: CardChange['fields'][number], t: Strings): HTMLElement[] {
  const words = pieces.map(({ text, mark }) => (mark ? element(mark, {}, text) : text));
  return [
    element('dt', {}, name(label)),
    words.length > 0 ? element('dd', { dir: 'auto' }, ...words) : element('dd', { class: 'note' }, t.unseen),
  ];
}

function drawChange({ title, kind, fields, hasCautions, isCut }: CardChange, of: CardStatus, t: Strings): HTMLElement {
  const heading = [
    t[kind] && element('span', { class: kind }, t[kind]),
    (of.size > 1 || title !== of.title) && name(title),
  ];
  return element(
    'section',
    {},
    heading.some(Boolean) && element('h2', {}, ...heading),
    fields.length > 0 && element('dl', {}, ...fields.flatMap((field) => drawField(field, t))),
    isCut && note(t.cut),
    hasCautions && element('p', { class: 'caution' }, t.cautions),
  );
}

export function drawHeading(write: CardStatus | undefined, t: Strings): Node[] {
  return [element('h1', {}, name(write?.title || t.untitled)), ...(write ? [note(name(write.site))] : [])];
}

export function drawChanges(write: CardStatus, changes: CardChange[], t: Strings): Node[] {
  const { size, applied, differs, isUnseen, undo, reason } = write;
  return [
    ...changes.map((change) => drawChange(change, write, t)),
    size > changes.length && note(`${t.more} ${size - changes.length}`),
    applied > 0 && applied < size && note(`${t.appliedCount} `, name(`${applied} / ${size}`)),
    differs && element('p', { class: 'caution' }, t.differs),
    isUnseen && undo !== 'undone' && element('p', { class: 'caution' }, t.notVisible),
    reason !== undefined && note(`${t.reason} `, name(reason)),
  ].filter((node) => node !== false);
}
