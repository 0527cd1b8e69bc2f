import { defaultTreeAdapter as adapter, type DefaultTreeAdapterTypes as Types, parseFragment } from 'parse5';
import { lastPartOf, placeOf } from '../../mirror/references/addresses.ts';
import { foldSpelling } from '../../text/matching/fold.ts';

export type Page = Types.Document;
export type Element = Types.Element;
export type Node = Types.ChildNode;
export type Parent = Types.ParentNode;

export const isElement = (node: Types.Node | null | undefined): node is Element => node != null && 'tagName' in node;
export const isText = (node: Types.Node): node is Types.TextNode => node.nodeName === '#text';

export function attribute(element: Element, name: string): string | undefined {
  return element.attrs.find((one) => one.name === name)?.value;
}

export function setAttribute(element: Element, name: string, value: string | undefined): void {
  element.attrs = element.attrs.filter((one) => one.name !== name);
  if (value !== undefined) element.attrs.push({ name, value });
}

export function classesOf(element: Element): string[] {
  return attribute(element, 'class')?.match(/\S+/g) ?? [];
}

export function setClasses(element: Element, classes: string[]): void {
  setAttribute(element, 'class', [...new Set(classes)].join(' ') || undefined);
}

/** Everything below it, in the order of the page. */
export function nodesIn(root: Parent): Node[] {
  const found: Node[] = [];
  for (let stack = root.childNodes.toReversed(), node; (node = stack.pop());) {
    found.push(node);
    if (isElement(node)) for (let at = node.childNodes.length; at--;) stack.push(node.childNodes[at]!);
  }
  return found;
}

export function elementsIn(root: Parent, tag?: string): Element[] {
  return nodesIn(root).filter((node): node is Element => isElement(node) && (!tag || node.tagName === tag));
}

/** Nearest first. */
export function ancestorsOf(node: Node): Element[] {
  const found: Element[] = [];
  for (let parent = node.parentNode; isElement(parent); parent = parent.parentNode) found.push(parent);
  return found;
}

/** Not a comment, or the white space between elements. */
export const isShown = (node: Node): boolean => isElement(node) || (isText(node) && /\S/.test(node.value));

export function childrenOf(parent: Parent): Node[] {
  return parent.childNodes.filter(isShown);
}

export function textOf(node: Node): string {
  if (isText(node)) return node.value;
  return isElement(node) && !/^(style|script)$/.test(node.tagName) ? node.childNodes.map(textOf).join('') : '';
}

/** One spelling for words that a site has only set in type: its quotes, dashes and spaces. */
export function wordsKey(text: string): string {
  return foldSpelling(text.replaceAll('™', '(tm)')).replaceAll(' ', '').replaceAll('Wordpress', 'WordPress');
}

/** The name that all sizes of a picture share. */
export function pictureKey(address: string | undefined): string {
  return lastPartOf(placeOf(address ?? '')?.path ?? '');
}

export function nodesOf(html: string): Node[] {
  return [...parseFragment(html).childNodes];
}

export function elementOf(html: string, attributes: Record<string, string | undefined> = {}): Element {
  const element = nodesOf(html)[0] as Element;
  for (const [name, value] of Object.entries(attributes)) setAttribute(element, name, value);
  return element;
}

export function setText(element: Element, text: string): void {
  element.childNodes = [];
  adapter.insertText(element, text);
}

export function copyOf<Kind extends Node>(node: Kind): Kind {
  const copy: Node = { ...node, parentNode: null };
  if (isElement(copy)) {
    copy.attrs = copy.attrs.map((one) => ({ ...one }));
    copy.childNodes = copy.childNodes.map((child) => Object.assign(copyOf(child), { parentNode: copy }));
  }
  return copy as Kind;
}

export function remove(node: Node): void {
  adapter.detachNode(node);
}

/** Puts the nodes before `next`, or at the end. */
export function insert(parent: Parent, nodes: Node[], next?: Node): void {
  for (const node of nodes) {
    remove(node);
    if (next) adapter.insertBefore(parent, node, next);
    else adapter.appendChild(parent, node);
  }
}

export function nextOf(node: Node): Node | undefined {
  const siblings = node.parentNode?.childNodes ?? [];
  return siblings[siblings.indexOf(node) + 1];
}

export function replace(node: Node, others: Node[]): void {
  insert(node.parentNode!, others, node);
  remove(node);
}

export function fill(element: Parent, nodes: Node[]): void {
  element.childNodes = [];
  insert(element, nodes);
}
