import { diffArrays } from 'diff';
import { serializeOuter } from 'parse5';
import { type Canvas, UNDRAWN } from './canvas.ts';
import {
  ancestorsOf,
  attribute,
  childrenOf,
  classesOf,
  copyOf,
  type Element,
  elementsIn,
  fill,
  insert,
  isElement,
  isShown,
  nextOf,
  type Node,
  nodesIn,
  type Parent,
  pictureKey,
  remove,
  setAttribute,
  setClasses,
  textOf,
  wordsKey,
} from './tree.ts';
import { BLOCK } from './wordpress-print.ts';

const LONGEST_DIFF_MS = 500;
const RUNNING = /^(#text|a|abbr|b|bdi|br|cite|code|del|em|i|img|ins|kbd|mark|s|small|span|strong|sub|sup|u)$/;

const isUndrawn = (node: Node): boolean => isElement(node) && attribute(node, UNDRAWN) !== undefined;
const holdsBlocks = (node: Element): boolean => childrenOf(node).some(({ nodeName }) => !RUNNING.test(nodeName));
const picturesIn = (node: Node): Element[] => (isElement(node) ? [node, ...elementsIn(node)] : []).filter(isPicture);
const isPicture = ({ tagName }: Element): boolean => tagName === 'img';

/** What a visitor would know a node by, whatever classes and sizes the site has added. */
function contentOf(node: Node): string {
  return (
    wordsKey(textOf(node)) +
    picturesIn(node)
      .map((one) => pictureKey(attribute(one, 'src')))
      .join()
  );
}

const keyOf = (node: Node): string => `${node.nodeName} ${contentOf(node)}`;

type Run = { from: number; to: number; count: number; isSame: boolean; added: number };

/** Stretches that two lists share, and those between, which have `count` items in the first and `added` in the second. */
function runsOf(first: string[], second: string[]): Run[] {
  const parts = diffArrays(first, second, { timeout: LONGEST_DIFF_MS });
  if (!parts) return [{ from: 0, to: 0, count: first.length, added: second.length, isSame: false }];
  const runs: Run[] = [];
  let [from, to] = [0, 0];
  for (const { added, removed, count } of parts) {
    const isSame = !added && !removed;
    if (isSame || runs.at(-1)?.isSame !== false) runs.push({ from, to, count: 0, added: 0, isSame });
    if (!added) [runs.at(-1)!.count, from] = [runs.at(-1)!.count + count, from + count];
    if (!removed) [runs.at(-1)!.added, to] = [runs.at(-1)!.added + count, to + count];
  }
  return runs;
}

/** The element whose children are most of these nodes. Of equals, only one that is alone in the page's main part will do. */
function holderOf(nodes: Node[], scope: Parent): Parent | undefined {
  const wanted = new Map(nodes.map((node) => [keyOf(node), contentOf(node).length]));
  const tags = new Set(nodes.map(({ nodeName }) => nodeName));
  const votes = new Map<Parent, number>();
  for (const node of nodesIn(scope)) {
    const weight = tags.has(node.nodeName) && wanted.get(keyOf(node));
    if (weight) votes.set(node.parentNode!, (votes.get(node.parentNode!) ?? 0) + weight);
  }
  const most = votes.values().reduce((a, b) => Math.max(a, b), 0);
  const best = [...votes.keys()].filter((holder) => votes.get(holder) === most);
  if (best.length === 1) return best[0];
  if (best.length > 1) {
    const isMain = (one: Element): boolean => /^(main|article)$/.test(one.tagName);
    const main = best.filter((holder) => isElement(holder) && [holder, ...ancestorsOf(holder)].some(isMain));
    return main.length === 1 ? main[0] : undefined;
  }
  // A group that holds something of the site's own making is known only by what else it holds.
  for (const group of nodes.filter(isElement).filter(holdsBlocks)) {
    const inner = holderOf(childrenOf(group), scope);
    const outer = isElement(inner) && [inner, ...ancestorsOf(inner)].find((one) => isOfKind(one, group));
    if (outer && outer !== scope) return outer.parentNode!;
  }
  return undefined;
}

function isOfKind(shown: Node, stored: Node): boolean {
  const [kind] = isElement(stored) ? classesOf(stored) : [];
  return shown.nodeName === stored.nodeName && (!kind || classesOf(shown as Element).includes(kind));
}

/** Where each stored node stands on the page. A group may be found although not all that it holds is. */
function findOnPage(nodes: Node[], scope: Parent): (Node | undefined)[] {
  const holder = holderOf(nodes, scope) ?? (isElement(scope) ? scope : undefined);
  const shown = holder ? childrenOf(holder) : [];
  const found: (Node | undefined)[] = nodes.map(() => undefined);
  for (const { from, to, count, added, isSame } of runsOf(nodes.map(keyOf), shown.map(keyOf))) {
    for (let at = 0; at < count; at++) {
      const node = nodes[from + at]!;
      const isGroup = count === added && isElement(node) && holdsBlocks(node) && isOfKind(shown[to + at]!, node);
      if (isSame || isGroup) found[from + at] = shown[to + at];
    }
  }
  return found;
}

/** Makes the attributes' own change, and keeps those that the site added. */
function changeAttributes(shown: Element, before: Element, after: Element): boolean {
  const names = new Set([...before.attrs, ...after.attrs].map(({ name }) => name));
  const changed = [...names].filter((name) => attribute(before, name) !== attribute(after, name));
  const added = classesOf(shown).filter((name) => !classesOf(before).includes(name));
  for (const name of changed) setAttribute(shown, name, attribute(after, name));
  if (changed.includes('class')) setClasses(shown, [...classesOf(after), ...added]);
  return changed.some((name) => name !== BLOCK);
}

const innerOf = (element: Element): string => element.childNodes.map((node) => serializeOuter(node)).join('');

function changeElement(canvas: Canvas, shown: Element, before: Element, after: Element): boolean {
  const isRestyled = changeAttributes(shown, before, after);
  if (isRestyled) canvas.changed(shown);
  // Settings alone have changed, and only the site knows what they do.
  if (innerOf(before) === innerOf(after)) return isRestyled;
  if (holdsBlocks(before) && holdsBlocks(after)) return changeNodes(canvas, shown, before.childNodes, after.childNodes);
  if (keyOf(shown) !== keyOf(before)) return false;
  canvas.changed(shown);
  fill(shown, after.childNodes.map(copyOf));
  return true;
}

/** Makes on the page, within `scope`, the change between two lists of printed nodes. Answers whether all of it found its place. */
export function changeNodes(canvas: Canvas, scope: Parent, allBefore: Node[], allAfter: Node[]): boolean {
  const [before, after] = [allBefore.filter(isShown), allAfter.filter(isShown)];
  const shown = findOnPage(before, scope);
  const spelt = (nodes: Node[]): string[] => nodes.map((node) => serializeOuter(node));
  let isWhole = true;
  for (const { from, to, count, added, isSame } of runsOf(spelt(before), spelt(after))) {
    if (isSame) continue;
    const [old, fresh] = [shown.slice(from, from + count), after.slice(to, to + added)];
    const isAlike = (node: Node, at: number): boolean =>
      isElement(node) && !isUndrawn(node) && node.nodeName === before[from + at]!.nodeName;
    const [previous, next] = [shown[from - 1], shown[from + count]];
    const beside = old[0] ?? previous ?? next;
    if (old.includes(undefined) || !beside) isWhole = false;
    else if (count === added && fresh.every(isAlike)) {
      for (const [at, node] of fresh.entries())
        isWhole = changeElement(canvas, old[at] as Element, before[from + at] as Element, node as Element) && isWhole;
    } else {
      const [holder, copies] = [beside.parentNode!, fresh.map(copyOf)];
      insert(holder, copies, old[0] ?? (previous ? nextOf(previous) : next));
      for (const node of old) canvas.removed(node!);
      for (const node of old) remove(node!);
      if (count === 0 || added === 0) canvas.near(previous ?? next ?? (holder as Element));
      for (const node of copies) canvas.added(node);
    }
  }
  return isWhole;
}

/** Puts other nodes in the place of all of these, which must be found from the first to the last. */
export function swapNodes(canvas: Canvas, before: Node[], after: Node[]): boolean {
  const shown = findOnPage(before.filter(isShown), canvas.page);
  const [first, last] = [shown[0], shown.at(-1)];
  if (!first || !last) return false;
  const holder = first.parentNode!;
  const old = holder.childNodes.slice(holder.childNodes.indexOf(first), holder.childNodes.indexOf(last) + 1);
  const copies = after.map(copyOf);
  insert(holder, copies, first);
  old.forEach(remove);
  for (const node of copies.filter(isShown)) canvas.added(node);
  return true;
}
