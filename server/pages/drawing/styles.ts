import { serializeOuter } from 'parse5';
import { UNDRAWN } from './canvas.ts';
import { attribute, copyOf, type Element, elementOf, elementsIn, insert, nextOf, type Page } from './tree.ts';
import { BLOCK } from './wordpress-print.ts';

// WordPress and Elementor give a page only the styles of what it holds, so something new needs its own added.

function stylesOf(page: Page): Element[] {
  return elementsIn(page).filter((one) => one.tagName === 'style' || attribute(one, 'rel') === 'stylesheet');
}

const nameOf = (style: Element): string => attribute(style, 'id') ?? serializeOuter(style);

/** Adds the styles that `model` has and the page lacks, in the model's order. */
export function borrowStyles(page: Page, model: Page): void {
  const own = new Map(stylesOf(page).map((style) => [nameOf(style), style]));
  let [previous, first] = [undefined as Element | undefined, own.values().next().value];
  for (const style of stylesOf(model)) {
    const same = own.get(nameOf(style));
    const [copy, place] = [copyOf(style), same ?? previous ?? first];
    const isNew = !same || serializeOuter(same) !== serializeOuter(style);
    // A sheet that both have may differ by what each page holds, and the page's own has the last word.
    if (isNew && place) insert(place.parentNode!, [copy], place === previous ? nextOf(place) : place);
    previous = same ?? copy;
  }
}

function addSheet(id: string, address: string, next: Element): void {
  insert(next.parentNode!, [elementOf('<link rel="stylesheet">', { id, href: address })], next);
}

/** WordPress's own sheet for each kind of block that the page has no styles for. */
export function addBlockStyles(page: Page, site: string): void {
  const styles = stylesOf(page);
  const has = (block: string): Element | undefined =>
    styles.find((one) => nameOf(one).startsWith(`wp-block-${block}-`));
  const library = has('library');
  // A linked library holds the styles of every block.
  if (!library || attribute(library, 'href')?.includes('/style')) return;
  const printed = elementsIn(page).filter((element) => attribute(element, UNDRAWN) === undefined);
  for (const block of new Set(printed.flatMap((element) => attribute(element, BLOCK)?.split(' ')[0] ?? []))) {
    if (/^(?!list-item|column$|html|more|nextpage|shortcode|freeform)[a-z-]+$/.test(block) && !has(block))
      addSheet(`wp-block-${block}-css`, `${site}/wp-includes/blocks/${block}/style.min.css`, library);
  }
}

export function addWidgetStyles(page: Page, widgets: Set<string>): void {
  const styles = stylesOf(page);
  const frontend = styles.find((style) => nameOf(style) === 'elementor-frontend-css');
  for (const widget of widgets.intersection(new Set(['heading', 'image']))) {
    const [id, address] = [`widget-${widget}-css`, frontend && attribute(frontend, 'href')];
    if (address?.includes('/assets/css/') && !styles.some((style) => nameOf(style) === id))
      addSheet(id, new URL(`widget-${widget}.min.css`, address).href, (nextOf(frontend!) as Element) ?? frontend);
  }
}
