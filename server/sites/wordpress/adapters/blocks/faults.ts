import { asText } from '../../../../common/json.ts';
import { plainText } from '../../text.ts';
import type { Block, Fault, Structure } from './structure.ts';

/** What the editor expects of a block's HTML: its outermost tag, a class on that, and something inside. */
type Expected = { tag: string; className?: string; holds?: RegExp; example: string };

const wrapper = (name: string, tag = 'div', inside = '…'): Expected => ({
  tag,
  className: `wp-block-${name}`,
  example: `<${tag} class="wp-block-${name}">${inside}</${tag}>`,
});
const bare = (tag: string): Expected => ({ tag, example: `<${tag}>…</${tag}>` });

const EXPECTED = new Map<string, (settings: Block['settings']) => Expected>([
  ['paragraph', () => bare('p')],
  ['heading', ({ level = 2 }) => bare(`h${asText(level)}`)],
  ['list', ({ ordered }) => bare(ordered ? 'ol' : 'ul')],
  ['list-item', () => bare('li')],
  ['quote', () => wrapper('quote', 'blockquote')],
  ['code', () => wrapper('code', 'pre', '<code>…</code>')],
  ['table', () => ({ ...wrapper('table', 'figure', '<table>…</table>'), holds: /<table/ })],
  ['image', () => ({ ...wrapper('image', 'figure', '<img src="…" alt="…"/>'), holds: /<img/ })],
  ['buttons', () => wrapper('buttons')],
  [
    'button',
    () => ({
      ...wrapper('button', 'div', '<a class="wp-block-button__link wp-element-button" href="…">…</a>'),
      holds: /wp-block-button__link/,
    }),
  ],
  ['group', ({ tagName = 'div' }) => wrapper('group', asText(tagName))],
  ['columns', () => wrapper('columns')],
  ['column', () => wrapper('column')],
]);
/** Tags that the editor of earlier years put outermost, and still reads. */
const EARLIER_TAGS: Record<string, string> = { image: 'div', table: 'table' };
const TEXT_BLOCKS = new Set(['paragraph', 'heading', 'list', 'list-item', 'quote']);

/** Whether the tag with which it starts is closed at its very end, and no sooner. */
function isOneElement(html: string, tag: string): boolean {
  let depth = 0;
  for (const { 0: whole, 1: closes, 2: name, index } of html.matchAll(/<(\/?)([a-z][a-z\d]*)\b[^<>]*>/gi)) {
    if (name!.toLowerCase() !== tag) continue;
    depth += closes ? -1 : 1;
    if (depth === 0) return index + whole.length === html.length;
  }
  return false;
}

function fixOf({ name, settings, html: spaced }: Block): string | undefined {
  const expected = EXPECTED.get(name)?.(settings);
  const html = spaced.trim();
  if (!expected || html === '') return undefined;
  const [, spelt = '', attributes = ''] = /^<([a-z][a-z\d]*)\b([^<>]*)>/i.exec(html) ?? [];
  const tag = spelt.toLowerCase();
  const classes = /\bclass=["']([^"']*)/.exec(attributes)?.[1]?.split(/\s+/) ?? [];
  if (name === 'heading' && /^h\d$/.test(tag) && tag !== expected.tag)
    return `holds <${tag}>, so its comment needs {"level":${tag[1]}}`;
  if (name === 'list' && tag === 'ol' && !settings.ordered) return 'holds <ol>, so its comment needs {"ordered":true}';
  const isShaped =
    (tag === expected.tag || tag === EARLIER_TAGS[name]) &&
    isOneElement(html, tag) &&
    (!expected.className || classes.includes(expected.className)) &&
    expected.holds?.test(html) !== false;
  if (!isShaped) return `must hold one ${expected.example} and nothing beside it`;
  if (!TEXT_BLOCKS.has(name)) return undefined;
  if (
    /\sstyle=["'][^"']/.test(attributes) &&
    Object.keys(settings).every((key) => key === 'level' || key === 'ordered')
  )
    return 'has a style that its comment does not declare: remove the style';
  return undefined;
}

/** What the block editor would refuse, as far as that shows without running it. Plugins' blocks have only their comments checked. */
export function faultsOf({ blocks, faults }: Structure): Fault[] {
  // Past a comment that is amiss, the blocks are not the ones that were meant.
  if (faults.length > 0) return faults;
  return blocks.flatMap((block) => {
    const fix = fixOf(block);
    if (!fix) return [];
    const words = plainText(block.html, 40);
    return { kind: `${block.name} ${fix}`, fix: `The ${block.name} block${words && ` "${words}"`} ${fix}.` };
  });
}

/** Those of `faults` that `earlier` does not account for. */
export function addedFaults(faults: Fault[], earlier: Fault[]): Fault[] {
  const known = Map.groupBy(earlier, ({ kind }) => kind);
  return faults.filter(({ kind }) => !known.get(kind)?.pop());
}
