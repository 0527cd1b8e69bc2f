import type { Canvas } from './canvas.ts';
import {
  ancestorsOf,
  attribute,
  childrenOf,
  classesOf,
  copyOf,
  type Element,
  elementsIn,
  insert,
  isElement,
  nextOf,
  type Node,
  type Parent,
  pictureKey,
  remove,
  setAttribute,
} from './tree.ts';

/** `address` is where its bytes are to be had, and `sizedAddress` those of a copy that is sized for a page. */
export type Picture = { name: string; address: string; sizedAddress?: string; width?: number; height?: number };

export const keyOfPicture = ({ name }: Picture): string => pictureKey(encodeURIComponent(name));

export function showing(scope: Parent, key: string): Element[] {
  return elementsIn(scope, 'img').filter((image) => pictureKey(attribute(image, 'src')) === key);
}

/** The picture with the link, figure or list item that holds nothing else. */
function frameOf(image: Element, isAlone: boolean): Element {
  const frames = isAlone ? /^(a|picture|figure|li|div|span)$/ : /^(a|picture|figure|li)$/;
  let frame = image;
  for (const outer of ancestorsOf(image)) {
    const others = childrenOf(outer).filter((child) => child !== frame && child.nodeName !== 'figcaption');
    if (!frames.test(outer.tagName) || others.length > 0) break;
    frame = outer;
  }
  return frame;
}

const imageIn = (frame: Element): Element => elementsIn(frame, 'img')[0] ?? frame;

/** A copy that the site has cut to a shape keeps that shape, and one that it has only shrunk keeps its width. */
export function showInstead(image: Element, old: Picture | undefined, address: string): void {
  const [, width, height] = /-(\d+)x(\d+)\.\w+$/.exec(attribute(image, 'src') ?? '')?.map(Number) ?? [];
  const isCut = width && height && old?.width && old.height && Math.abs(width / height - old.width / old.height) > 0.02;
  setAttribute(image, 'src', address);
  if (isCut) {
    const style = `aspect-ratio:${width}/${height};object-fit:cover;${attribute(image, 'style') ?? ''}`;
    return setAttribute(image, 'style', style);
  }
  setAttribute(image, 'height', undefined);
  if (!width) setAttribute(image, 'width', undefined);
}

export interface PictureChange {
  before: Picture[];
  after: Picture[];
  /** A field of one picture, which comes before the same picture in a text or a gallery. */
  isAlone: boolean;
  /** How often the record's texts show a picture themselves. */
  timesInText(key: string): number;
}

function framesOf(page: Parent, { before, isAlone, timesInText }: Omit<PictureChange, 'after'>): Element[] | undefined {
  const frames = before.map(keyOfPicture).map((key) => {
    const images = showing(page, key);
    return images.length > timesInText(key) ? frameOf(images.at(isAlone ? 0 : -1)!, isAlone) : undefined;
  });
  return frames.length > 0 && frames.every((frame) => frame !== undefined) ? frames : undefined;
}

function framed(frame: Element, old: Picture | undefined, picture: Picture): Element {
  const copy = copyOf(frame);
  showInstead(imageIn(copy), old, picture.address);
  elementsIn(copy, 'figcaption').forEach(remove);
  return copy;
}

/** Answers whether the page shows the earlier pictures, and so has a place for the new ones. */
export function changePictures(canvas: Canvas, change: PictureChange): boolean {
  const frames = framesOf(canvas.page, change);
  if (!frames || frames.some(({ parentNode }) => parentNode !== frames[0]!.parentNode)) return false;
  const [holder, next] = [frames[0]!.parentNode!, nextOf(frames.at(-1)!)];
  const fresh = change.after.map((picture) => {
    const kept = frames[change.before.findIndex(({ address }) => address === picture.address)];
    return kept ?? framed(frames[0]!, change.before[0], picture);
  });
  for (const frame of frames) if (!fresh.includes(frame)) canvas.removed(frame);
  frames.forEach(remove);
  insert(holder, fresh, next && frames.includes(next as Element) ? undefined : next);
  for (const [at, frame] of fresh.entries()) if (frame !== frames[at]) canvas.added(frame);
  canvas.near(holder as Element);
  return true;
}

const kindOf = (node: Node): string => (isElement(node) ? `${node.tagName}.${classesOf(node)[0] ?? ''}` : '');

/** An article's classes name its record, and the body's its page, so those count by their tag. */
const pathOf = (element: Element): string =>
  [element, ...ancestorsOf(element)]
    .map((one) => (/^(article|body|html)$/.test(one.tagName) ? one.tagName : kindOf(one)))
    .join();

/** For a page with no picture yet: puts them where `model`, a page of the same kind, shows its own. */
export function addPictures(canvas: Canvas, model: Parent, change: PictureChange): boolean {
  const [frame] = framesOf(model, change) ?? [];
  if (!frame || !isElement(frame.parentNode)) return false;
  const path = pathOf(frame.parentNode);
  const alike = (page: Parent): Element[] =>
    elementsIn(page, frame.parentNode!.nodeName).filter((one) => pathOf(one) === path);
  const [holders, own] = [alike(model), alike(canvas.page)];
  const holder = holders.length === own.length ? own[holders.indexOf(frame.parentNode)] : undefined;
  const siblings = childrenOf(frame.parentNode);
  const earlier = siblings.slice(0, siblings.indexOf(frame)).map(kindOf);
  if (!holder || earlier.join() !== childrenOf(holder).slice(0, earlier.length).map(kindOf).join()) return false;
  const next = childrenOf(holder)[earlier.length];
  const fresh = change.after.map((picture) => framed(frame, change.before[0], picture));
  insert(holder, fresh, next);
  canvas.near(next ?? holder);
  for (const node of fresh) canvas.added(node);
  return true;
}
