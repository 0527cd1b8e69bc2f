import { Parser } from 'htmlparser2';

/** The addresses of the pictures in some HTML that have no alternative text, and are not marked as decoration. */
export function picturesWithoutAlt(html: string): string[] {
  if (!/<img\b/i.test(html)) return [];
  const addresses: string[] = [];
  new Parser({
    onopentag(tag, { src, alt, role, 'aria-hidden': isHidden }) {
      const isDecoration = role === 'presentation' || role === 'none' || isHidden === 'true';
      if (tag === 'img' && src && !src.startsWith('data:') && !alt?.trim() && !isDecoration) addresses.push(src);
    },
  }).end(html);
  return addresses;
}
