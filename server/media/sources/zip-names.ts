import { isAscii, isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';

/** Each with the bytes that are its letters. Windows writes a zip's names in the code page of its DOS. */
const ALPHABETS: [encoding: string, letters: RegExp][] = [
  ['cp862', /^[\x80-\x9a]+$/],
  ['windows-1255', /^[\xe0-\xfa]+$/],
  ['cp866', /^[\x80-\xaf\xe0-\xf1]+$/],
];
const WESTERN = 'cp850';

/** Other alphabets come in whole words, and accented Latin letters one at a time. */
function encodingOf(names: Buffer[]): string {
  const runs = names.flatMap((name) => name.toString('latin1').match(/[\x80-\xff]+/g) ?? []);
  const letters = runs.join('');
  const isWords =
    letters.length >= runs.length * 2 ||
    !names.some((name) => /[a-z][\x80-\xff]|[\x80-\xff][a-z]/i.test(name.toString('latin1')));
  return (isWords && ALPHABETS.find(([, own]) => own.test(letters))?.[0]) || WESTERN;
}

/** macOS writes UTF-8 without saying so. One name is too short to show a code page, so all are judged together. */
export function decodeZipNames(names: Buffer[]): string[] {
  const encoding = encodingOf(names.filter((name) => !isAscii(name) && !isUtf8(name)));
  return names.map((name) => (isUtf8(name) ? name.toString() : iconv.decode(name, encoding)).normalize('NFC'));
}
