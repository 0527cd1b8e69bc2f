import { createRequire } from 'node:module';
import type { Marked } from 'marked';

/** Each is one kind of mark that shows a text to be Markdown. */
const SIGNS = [
  /^#{1,6} \S/m,
  /^[-*+] \S/m,
  /^1[.)] \S/m,
  /^> \S/m,
  /^```/m,
  /^-{3,}$/m,
  /^\|? ?:?-{2,}:? ?\|/m,
  /\*\*[^\s*]/,
  /(?<!\S)([*_`])[\p{L}][^*_`\n]{0,200}(?<!\s)\1(?![\p{L}\p{N}])/u,
  /<(?:https?:\/\/|[\w.+-]+@)[^\s<>]+>/,
  /\]\([^\s()]{1,2000}[ )]/,
];
const VERBATIM = /<(pre|code|script|style)\b[^]*?(?:<\/\1>|$)/gi;
/** As in "x<y". Read as a tag, it would take the words after it along. */
const NO_TAG = /<(?=[a-z][^<>]*(?:$|<(?![^<>"']*["'][^<>]*>)))/gi;
const BUTTON = /^\[([^[\]\n]{1,200})\]\(([^\s()"<>]{1,2000})\)\{\.button\}/;

let markdown: Marked | undefined;

function newReader(): Marked {
  // Loaded on first use. A forecast cannot wait for an import.
  const marked = createRequire(import.meta.url)('marked') as typeof import('marked');
  return new marked.Marked({
    // As WordPress itself reads a line end.
    breaks: true,
    // Undefined is no match, and false leaves it to the usual rule.
    tokenizer: {
      // Indented HTML is no code.
      code: () => undefined,
      // An address alone on its line has to stay bare for WordPress to embed it.
      url: () => undefined,
      // 5*3*2 is a size.
      emStrong: (source, _masked, previous = '') => (/^\d\*\d/.test(previous + source) ? undefined : false),
    },
    extensions: [
      {
        name: 'button',
        level: 'inline',
        tokenizer(source) {
          const [raw, text = '', href] = BUTTON.exec(source) ?? [];
          return raw ? { type: 'button', raw, href, tokens: this.lexer.inlineTokens(text) } : undefined;
        },
        renderer({ href, tokens = [] }) {
          return `<a class="button" href="${href as string}">${this.parser.parseInline(tokens)}</a>`;
        },
      },
    ],
  });
}

export function markdownSigns(text: string): RegExp[] {
  const prose = text.replaceAll(VERBATIM, '');
  return SIGNS.filter((sign) => sign.test(prose));
}

export function withStraySignsEscaped(html: string): string {
  const either = new RegExp(`${VERBATIM.source}|${NO_TAG.source}`, 'gi');
  return html.replaceAll(either, (found) => (found === '<' ? '&lt;' : found));
}

export function htmlOfMarkdown(text: string): string {
  // Each level of quoting or of a list takes the reader one call deeper.
  if (/^(?:[ \t]*(?:>|[-*+] |\d+[.)] )){50}/m.test(text)) return text;
  const html = (markdown ??= newReader()).parse(text, { async: false });
  // Shortcodes take no escaped quotes, and WordPress does not curl them.
  return html.replaceAll(/(?<=>)[^<]+/g, (words) => words.replaceAll('&quot;', '"').replaceAll('&#39;', "'")).trim();
}

/** Turns the Markdown in a new version of a Classic article into HTML. Its old paragraphs and its own habits stay. */
export function classicOf(text: string, earlier: string): string {
  const PARAGRAPH_END = /(?<=\n\r?\n)/;
  const habits = markdownSigns(earlier);
  const old = new Set(earlier.split(PARAGRAPH_END).map((paragraph) => paragraph.trim()));
  const runs: { text: string; isOld: boolean }[] = [];
  for (const paragraph of text.split(PARAGRAPH_END)) {
    const isOld = old.has(paragraph.trim());
    if (runs.at(-1)?.isOld === isOld) runs.at(-1)!.text += paragraph;
    else runs.push({ text: paragraph, isOld });
  }
  return runs
    .map((run) => {
      const isMarkdown = !run.isOld && markdownSigns(run.text).some((sign) => !habits.includes(sign));
      return isMarkdown ? htmlOfMarkdown(run.text) + run.text.slice(run.text.trimEnd().length) : run.text;
    })
    .join('');
}
