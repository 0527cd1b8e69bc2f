import { type Element, elementOf, insert, isElement, type Node, type Page, replace, setAttribute } from './tree.ts';

/** On what the change touches, with the value `near` on the neighbour of what only the other side has. */
export const MARK = 'data-paneldesk-change';
/** On the box that stands for what only the site can draw. Its value is that thing's name. */
export const UNDRAWN = 'data-paneldesk-undrawn';

/** Stored markup as the site would print it. `isBody` is for the text that it breaks into paragraphs. */
export type Printer = (markup: string, isBody: boolean) => Node[];

/** A page that is being changed, with a note of where. */
export class Canvas {
  readonly page: Page;
  readonly print: Printer;
  /** The marks that belong on the page as it was before. */
  readonly touched = new Map<Element, 'here' | 'near'>();

  constructor(page: Page, print: Printer) {
    this.page = page;
    this.print = print;
  }

  changed(node: Node): void {
    this.removed(node);
    this.added(node);
  }

  /** Call it while the node is still on the page. */
  removed(node: Node): void {
    const element = isElement(node) ? node : node.parentNode;
    if (isElement(element)) this.touched.set(element, 'here');
  }

  added(node: Node): void {
    if (isElement(node)) return setAttribute(node, MARK, 'here');
    const span = elementOf('<span></span>', { [MARK]: 'here' });
    replace(node, [span]);
    insert(span, [node]);
  }

  near(node: Node | null | undefined): void {
    const element = isElement(node) ? node : node?.parentNode;
    if (!isElement(element)) return;
    if (!this.touched.has(element)) this.touched.set(element, 'near');
    if (!element.attrs.some(({ name }) => name === MARK)) setAttribute(element, MARK, 'near');
  }
}

export function undrawn(name: string): Element {
  const style =
    'padding:1.5em;border:2px dashed #888;color:#555;background:#eee;font:14px sans-serif;text-align:center';
  const box = elementOf('<div></div>', { [UNDRAWN]: name, style });
  insert(box, [{ nodeName: '#text', value: `[${name}]`, parentNode: null }]);
  return box;
}
