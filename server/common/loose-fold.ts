const SAME_LETTER: Record<string, string> = {
  ך: 'כ',
  ם: 'מ',
  ן: 'נ',
  ף: 'פ',
  ץ: 'צ',
  ς: 'σ',
  ß: 'ss',
  '׳': "'",
  '‘': "'",
  '’': "'",
  '״': '"',
  '“': '"',
  '”': '"',
  '־': '-',
};
const VARIANT_LETTER = new RegExp(`[${Object.keys(SAME_LETTER).join('')}]`, 'g');

/** A name or a caption as it is compared: without letter case, niqqud, accents, final forms or direction marks. */
export function foldLoosely(text: string): string {
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\p{M}\p{Cf}]/gu, '')
    .replace(VARIANT_LETTER, (letter) => SAME_LETTER[letter] ?? letter)
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
}
