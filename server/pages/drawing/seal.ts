import { serialize } from 'parse5';
import {
  attribute,
  type Element,
  elementOf,
  elementsIn,
  insert,
  isText,
  type Page,
  remove,
  replace,
  setAttribute,
  setText,
} from './tree.ts';

/** The frame that shows a page runs no script. This holds it to what it brings with it. */
const POLICY =
  "default-src 'none'; img-src data:; font-src data:; style-src 'unsafe-inline'; form-action 'none'; base-uri 'none'";
const MAX_IMPORT_DEPTH = 4;
const NOTHING = 'data:,';
const LOADING =
  /^(on.*|src|srcset|srcdoc|href|data|poster|background|action|formaction|ping|target|autofocus|manifest)$/;
const QUOTED = String.raw`"([^"\n]*)"|'([^'\n]*)'`;
const IN_SHEET = new RegExp(
  String.raw`/\*[^]*?(?:\*/|$)|@import\s*(?:url\(\s*(?:${QUOTED}|([^\s"'()]*))\s*\)|${QUOTED})([^;{}]{0,200});?|url\(\s*(?:${QUOTED}|([^\s"'()]*))\s*\)`,
  'gi',
);

/** What a page needs beside its markup, by address. */
export interface Belongings {
  sheet(address: string): string | undefined;
  /** What stands in the page for a picture or a font. */
  file(address: string): string | undefined;
}

/** A browser takes the first format that it knows, and every one knows WOFF2. */
function withoutOldFonts(css: string): string {
  return css.replace(/@font-face\s*\{[^{}]*\}/gi, (rule) =>
    /\.woff2/i.test(rule) ? rule.replace(/url\((?![^()]*\.woff2)[^()]*\)/gi, `url(${NOTHING})`) : rule,
  );
}

export function sealSheet(css: string, base: string, belongings: Belongings, depth = 0): string {
  return withoutOldFonts(css).replace(IN_SHEET, (whole, ...groups: (string | undefined)[]) => {
    if (whole.startsWith('/*')) return '';
    const isImport = whole.startsWith('@');
    const named = (isImport ? groups.slice(0, 5) : groups.slice(6, 9)).find((one) => one !== undefined) ?? '';
    if (!isImport && /^(data:|#|$)/i.test(named)) return whole;
    const address = URL.parse(named, base)?.href;
    if (!isImport) return `url(${(address && belongings.file(address)) ?? NOTHING})`;
    const sheet = address && depth < MAX_IMPORT_DEPTH ? belongings.sheet(address) : undefined;
    const [inner, media] = [sheet ? sealSheet(sheet, address!, belongings, depth + 1) : '', groups[5]?.trim()];
    return media && !/^(layer|supports)/.test(media) ? `@media ${media}{${inner}}` : inner;
  });
}

function setSheet(style: Element, css: string): void {
  setText(style, css.replaceAll(/<\/(?=style)/gi, '<\\/'));
}

function sealLink(link: Element, belongings: Belongings): void {
  const [address, isPutOff] = [attribute(link, 'href'), attribute(link, 'onload') !== undefined];
  const isSheet =
    /^stylesheet$/i.test(attribute(link, 'rel')?.trim() ?? '') || (isPutOff && attribute(link, 'as') === 'style');
  const css = isSheet && address ? belongings.sheet(address) : undefined;
  if (css === undefined) return remove(link);
  const style = elementOf('<style></style>', { media: isPutOff ? undefined : attribute(link, 'media') });
  setSheet(style, sealSheet(css, address!, belongings));
  replace(link, [style]);
}

/** The page as one text that names nothing outside itself. It uses the page up. */
export function seal(page: Page, base: string, belongings: Belongings): string {
  const embedded = (named: string): string => {
    const address = URL.parse(named, base)?.href;
    return address?.startsWith('data:') ? address : ((address && belongings.file(address)) ?? NOTHING);
  };
  for (const element of elementsIn(page)) {
    const { tagName } = element;
    if (tagName === 'link') sealLink(element, belongings);
    else if (/^(meta|object|embed|frame|set|animate)$/.test(tagName)) remove(element);
    else if (tagName === 'style') {
      const css = element.childNodes.filter(isText).map(({ value }) => value);
      setSheet(element, sealSheet(css.join(''), base, belongings));
    }
    element.attrs = element.attrs.flatMap((one) => {
      const { name, value } = one;
      if (name === 'style') return { ...one, value: sealSheet(value, base, belongings) };
      if (!LOADING.test(name)) return one;
      if (name === 'poster' || (name === 'src' && tagName === 'img') || (name === 'href' && tagName === 'image'))
        return { ...one, value: embedded(value) };
      // A link keeps its looks, and leads nowhere.
      if (name === 'href' && tagName === 'a') return { ...one, value: 'about:srcdoc#nowhere' };
      return name === 'href' && tagName === 'use' && value.startsWith('#') ? one : [];
    });
    if (tagName === 'iframe') setAttribute(element, 'style', `background:#ddd;${attribute(element, 'style') ?? ''}`);
  }
  const head = elementsIn(page, 'head')[0]!;
  insert(head, [elementOf('<meta http-equiv="Content-Security-Policy">', { content: POLICY })], head.childNodes[0]);
  return serialize(page);
}
