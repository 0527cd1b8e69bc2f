import { isUtf8 } from 'node:buffer';

// What Excel and photo software write in Hebrew, Arabic, Russian and the western languages.
const LIKELY_ENCODINGS = [
  'utf-8',
  'UTF-16',
  'UTF-16LE',
  'UTF-16BE',
  'windows-1255',
  'windows-1256',
  'windows-1251',
  'windows-1252',
];

/** No language writes so: a Latin word that runs on into another script, or three accented letters in a row. */
export const GIBBERISH = /[a-z][\p{sc=Hebrew}\p{sc=Arabic}\p{sc=Cyrillic}]|[À-ÿ]"?[À-ÿ]"?[À-ÿ]/u;

export async function likelyEncoding(bytes: Uint8Array): Promise<string | undefined> {
  return (await import('jschardet')).detect(bytes, { detectEncodings: LIKELY_ENCODINGS }).encoding ?? undefined;
}

/** `isUnclear` where the encoding had to be guessed, and the guess reads as gibberish. */
export async function decodeText(bytes: Buffer, encoding?: string): Promise<{ text: string; isUnclear: boolean }> {
  const isPlain = isUtf8(bytes) && !bytes.includes(0);
  const text = new TextDecoder(encoding ?? (isPlain ? 'utf-8' : await likelyEncoding(bytes))).decode(bytes);
  return { text, isUnclear: !encoding && !isUtf8(bytes) && !bytes.includes(0) && GIBBERISH.test(text) };
}

export function plainText(words: string): string {
  return words
    .replace(/\r\n?/g, '\n')
    .replace(/(?![\n\t])\p{Cc}/gu, '')
    .replaceAll('\u00A0', ' ')
    .normalize('NFC')
    .trim();
}
