import { parse } from 'parse5';
import { attribute, classesOf, elementsIn, type Page, type Parent, remove, setAttribute, setClasses } from './tree.ts';

const DROPPED = new Set(['script', 'noscript', 'template', 'base', 'source', 'track']);
const LAZY_SOURCES = ['data-src', 'data-lazy-src', 'data-original'];

function firstOfSet(set: string | undefined): string | undefined {
  return set?.trim().split(/,?\s/)[0];
}

/** As it looks once its scripts have run and everything has loaded. Each picture keeps one whole address. */
export function bringToRest(root: Parent, address: string): void {
  for (const element of elementsIn(root)) {
    if (DROPPED.has(element.tagName)) remove(element);
    if (element.tagName === 'img') {
      const source =
        [...LAZY_SOURCES, 'src'].map((name) => attribute(element, name)).find(Boolean) ??
        firstOfSet(attribute(element, 'srcset'));
      setAttribute(element, 'src', source && (URL.parse(source, address)?.href ?? source));
      for (const name of [...LAZY_SOURCES, 'srcset', 'sizes', 'loading', 'decoding'])
        setAttribute(element, name, undefined);
    }
    const classes = classesOf(element);
    const shown = classes.flatMap((name) => {
      if (name === 'e-parent') return [name, 'e-lazyloaded'];
      return name === 'elementor-invisible' ? [] : name === 'lazyload' ? 'lazyloaded' : name === 'no-js' ? 'js' : name;
    });
    if (shown.join() !== classes.join()) setClasses(element, shown);
  }
}

/** A page as it was fetched. Its style sheets get whole addresses too. */
export function readPage(html: string, address: string): Page {
  const page = parse(html);
  const named = elementsIn(page, 'base').map((base) => attribute(base, 'href'))[0];
  const base = URL.parse(named ?? '', address)?.href ?? address;
  bringToRest(page, base);
  for (const link of elementsIn(page, 'link'))
    setAttribute(link, 'href', URL.parse(attribute(link, 'href') ?? '', base)?.href);
  return page;
}
