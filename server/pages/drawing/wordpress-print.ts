import { parseFragment } from 'parse5';
import { asObject, asText, parseJson } from '../../common/json.ts';
import { SHORTCODE } from '../../text/documents/attributes.ts';
import { undrawn } from './canvas.ts';
import {
  ancestorsOf,
  attribute,
  childrenOf,
  classesOf,
  type Element,
  elementsIn,
  isElement,
  isText,
  type Node,
  nodesIn,
  type Page,
  type Parent,
  replace,
  setAttribute,
  setClasses,
  textOf,
} from './tree.ts';

/** A block's name and settings, on the element that it starts with. */
export const BLOCK = 'data-paneldesk-block';

const BLOCK_TAG =
  /^<\/?(table|thead|tbody|tfoot|tr|t[dh]|div|d[ldt]|[uo]l|li|pre|form|blockquote|address|style|p|h[1-6r]|section|article|aside|figure|figcaption|details)\b/i;
const OPENING = /^\s*wp:([\w/-]+)\s*(\{.*\})?\s*(\/)?\s*$/s;
/** Their stored markup is only a stand-in for what the site fetches or works out. */
const MADE_BY_SITE = new Set(['embed', 'query', 'comments', 'social-links', 'navigation']);
const CLASSED = new Set(['paragraph', 'heading', 'list']);
const LAYOUTS: Record<string, string> = {
  group: 'flow',
  column: 'flow',
  quote: 'flow',
  details: 'flow',
  columns: 'flex',
  buttons: 'flex',
  gallery: 'flex',
};

/** What `wpautop` does to a text without blocks. */
function inParagraphs(text: string): string {
  const paragraphs = text
    .replaceAll('\r\n', '\n')
    .replace(/<pre\b.*?<\/pre>/gis, (kept) => kept.replaceAll('\n', '&#10;'))
    .replace(/<(?:h[1-6]|[uo]l|p|div|table|blockquote|figure|pre)\b/gi, '\n\n$&')
    .replace(/<\/(?:h[1-6]|[uo]l|p|div|table|blockquote|figure|pre)>/gi, '$&\n\n')
    .split(/\n\s*\n/)
    .map((paragraph) => paragraph.trim());
  const printed = (one: string): string =>
    BLOCK_TAG.test(one)
      ? one
      : one.replace(/^(.*?)(<\/(?:div|blockquote)>)?$/s, '<p>$1</p>$2').replaceAll('\n', '<br>');
  return paragraphs.filter(Boolean).map(printed).join('\n');
}

/** What `wptexturize` does to the text between two tags. */
function typeset(text: string, curls: boolean): string {
  const dashed = text
    .replaceAll('...', '…')
    .replaceAll(' (tm)', ' ™')
    .replace(/---|(?<=^|\s)--(?=$|\s)/g, '—')
    .replace(/(?<!xn)--|(?<=^|\s)-(?=$|\s)/g, '–')
    .replace(/\b([1-9][\d.,]{0,20})x(?=\d)/g, '$1×');
  if (!curls) return dashed;
  return dashed
    .replace(/'(?=\d\d(?![\d%']))/g, '’')
    .replace(/(?<=^|[\s([{"<-])'/g, '‘')
    .replace(/(?<=^|[\s([{<-])"(?!\s)/g, '“')
    .replace(/(?<=\d)"/g, (_quote, at: number, all: string) => (all.lastIndexOf('“', at) < 0 ? '″' : '”'))
    .replaceAll('"', '”')
    .replaceAll("'", '’');
}

/** The classes that WordPress adds to a block as it prints it. */
function dress(element: Element, name: string, settings: string): Element {
  const { type } = asObject(asObject(parseJson(settings)).layout);
  const layout = LAYOUTS[name] && (type && type !== 'default' ? asText(type) : LAYOUTS[name]);
  setClasses(element, [
    ...classesOf(element),
    ...(CLASSED.has(name) ? [`wp-block-${name}`] : []),
    ...(layout ? [`is-layout-${layout}`, `wp-block-${name}-is-layout-${layout}`] : []),
  ]);
  setAttribute(element, BLOCK, `${name} ${settings}`);
  return element;
}

function boxFor(name: string, settings: string): Element {
  const box = undrawn(name);
  setAttribute(box, BLOCK, `${name} ${settings}`);
  return box;
}

function printBlocks(root: Parent): void {
  for (const parent of [root, ...elementsIn(root)]) {
    if (!parent.childNodes.some((node) => 'data' in node)) continue;
    const printed: Node[] = [];
    let opened: { name: string; settings: string } | undefined;
    for (const node of parent.childNodes) {
      if ('data' in node) {
        const [opens, name = '', settings = '', isEmpty] = OPENING.exec(node.data) ?? [];
        if (isEmpty) printed.push(boxFor(name, settings));
        opened = opens && !isEmpty ? { name, settings } : undefined;
      } else if (opened && isElement(node)) {
        const { name, settings } = opened;
        printed.push(MADE_BY_SITE.has(name) ? boxFor(name, settings) : dress(node, name, settings));
        opened = undefined;
      } else printed.push(node);
    }
    parent.childNodes = printed.map((node) => Object.assign(node, { parentNode: parent }));
  }
}

/** Only what stands alone or has settings is taken for one: "[sic]" is a word. */
function boxShortcodes(root: Parent): void {
  for (const node of [...childrenOf(root), ...elementsIn(root, 'p')]) {
    const text = node.parentNode && (isText(node) || node.nodeName === 'p') ? textOf(node).trim() : '';
    const code = text.matchAll(SHORTCODE).find(([whole]) => whole === text || whole.includes('='));
    if (code) replace(node, [boxFor(code[1]!, text)]);
  }
}

/** A translation or a theme may keep quotes straight, and the page shows which way this site goes. */
export function curlsQuotes(page: Page): boolean {
  const text = elementsIn(page, 'p').map(textOf).join('');
  const [curly, straight] = [/[“”‘’]/g, /["']/g].map((marks) => text.match(marks)?.length ?? 0) as [number, number];
  return curly === straight ? !attribute(elementsIn(page, 'html')[0]!, 'lang')?.startsWith('he') : curly > straight;
}

export function printAsWordPress(markup: string, isBody: boolean, curls: boolean): Parent {
  const root = parseFragment(isBody && !markup.includes('<!-- wp:') ? inParagraphs(markup) : markup);
  printBlocks(root);
  if (isBody) boxShortcodes(root);
  for (const node of nodesIn(root).filter(isText)) {
    const isVerbatim = ancestorsOf(node).some(({ tagName }) => /^(pre|code|kbd|tt|style|script)$/.test(tagName));
    if (!isVerbatim) node.value = typeset(node.value, curls);
  }
  return root;
}
