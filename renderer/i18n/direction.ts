const ISOLATED = /[\u2066-\u2068][^\u2069]*\u2069/g;

/** By most of the letters: the first one misleads when a Hebrew line opens with a brand name. */
export function directionOfText(text: string): 'rtl' | 'ltr' {
  const rightToLeft = text.match(/[\p{Script=Hebrew}\p{Script=Arabic}]/gu)?.length ?? 0;
  return rightToLeft * 2 > (text.match(/[a-z]/gi)?.length ?? 0) ? 'rtl' : 'ltr';
}

/** For a title or a name. A path goes by its first letter, and a phrase of ours by its own words, not those it quotes. */
export function directionOfName(name: string): 'rtl' | 'ltr' | 'auto' {
  const words = name.replace(ISOLATED, '');
  return /[\\/]\S|^\P{L}*$/u.test(words) ? 'auto' : directionOfText(words);
}

/** Keeps a name from reordering the sentence around it. */
export function isolated(name: string): string {
  return `${directionOfName(name) === 'rtl' ? '\u2067' : '\u2068'}${name}\u2069`;
}

/** For a spreadsheet, which may draw these marks as boxes. */
export function withoutIsolates(text: string): string {
  return text.replace(/[\u2066-\u2069]/g, '');
}
