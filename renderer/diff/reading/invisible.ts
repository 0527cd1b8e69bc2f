/** Characters that draw nothing, yet turn or hide text. The joiners and selectors of emoji are left alone. */
export const INVISIBLE =
  /((?!(?<=\p{Extended_Pictographic}|\p{Emoji_Modifier}|\uFE0F)\u200D|(?<=\p{Emoji})\uFE0F)\p{Default_Ignorable_Code_Point})/gu;

const NAMES: Record<string, string> = {
  '00AD': 'SHY',
  '061C': 'ALM',
  '200B': 'ZWSP',
  '200C': 'ZWNJ',
  '200D': 'ZWJ',
  '200E': 'LRM',
  '200F': 'RLM',
  '202A': 'LRE',
  '202B': 'RLE',
  '202C': 'PDF',
  '202D': 'LRO',
  '202E': 'RLO',
  '2066': 'LRI',
  '2067': 'RLI',
  '2068': 'FSI',
  '2069': 'PDI',
  FEFF: 'BOM',
};

export function nameOfInvisible(character: string): string {
  const code = character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0');
  return NAMES[code] ?? `U+${code}`;
}
