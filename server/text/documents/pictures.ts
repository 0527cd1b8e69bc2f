import { escapeAttribute } from 'entities';
import { Parser } from 'htmlparser2';
import type { TextSpan } from '../spans.ts';

const ALT = /\salt(?:\s*=\s*(?:"\s*"|'\s*'))?(?=[\s/>])/i;
/** A cover keeps its alt text among the block's settings too, and the editor rejects one in which the two differ. */
const BACKGROUND = /\bwp-block-cover__image-background\b/;

type Undescribed = { address: string; classes: string; start: number; end: number };

/** The pictures in some HTML that have no alternative text, and are not marked as decoration. */
function undescribedIn(html: string): Undescribed[] {
  if (!/<img\b/i.test(html)) return [];
  const found: Undescribed[] = [];
  const parser = new Parser({
    onopentag(tag, { src, alt, role, 'aria-hidden': isHidden, class: classes = '' }) {
      const isDecoration = role === 'presentation' || role === 'none' || isHidden === 'true';
      if (tag === 'img' && src && !src.startsWith('data:') && !alt?.trim() && !isDecoration)
        found.push({ address: src, classes, start: parser.startIndex, end: parser.endIndex + 1 });
    },
  });
  parser.end(html);
  return found;
}

export function picturesWithoutAlt(html: string): string[] {
  return undescribedIn(html).map(({ address }) => address);
}

/** The spans that give those pictures the texts that `altOf` has for their addresses. */
export function altTextSpans(html: string, altOf: (address: string) => string | undefined): TextSpan[] {
  return undescribedIn(html).flatMap(({ address, classes, start, end }) => {
    const alt = BACKGROUND.test(classes) ? undefined : altOf(address);
    if (!alt) return [];
    // Brackets would be taken for a shortcode's.
    const spelt = escapeAttribute(alt).replace(/[<>[\]]/g, (sign) => `&#${sign.charCodeAt(0)};`);
    const tag = html.slice(start, end);
    // With what other attributes say blanked out, so that the word in one of them is not taken for this one.
    const empty = ALT.exec(tag.replace(/"[^"]*"|'[^']*'/g, (value) => value.replace(/[^\s"']/g, 'x')));
    const from = start + (empty?.index ?? '<img'.length);
    return { start: from, end: from + (empty?.[0].length ?? 0), text: ` alt="${spelt}"` };
  });
}
