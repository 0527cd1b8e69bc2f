/** Cuts text that is over `length` and marks the cut, without leaving half of an emoji. */
export function shorten(text: string, length: number): string {
  return text.length > length ? `${startOf(text, length)}…` : text;
}

export function startOf(text: string, length: number): string {
  return text.slice(0, length).replace(/[\uD800-\uDBFF]$/, '');
}

export function wordSet(list: string): Set<string> {
  return new Set(list.trim().split(/\s+/));
}

/** The first free name. `nameWith` is given no suffix, then the separator with 2, with 3 and so on. */
export function freeName(
  nameWith: (suffix: string) => string,
  separator: string,
  isTaken: (name: string) => boolean,
): string {
  let name = nameWith('');
  for (let number = 2; isTaken(name); number++) name = nameWith(`${separator}${number}`);
  return name;
}

export function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}
