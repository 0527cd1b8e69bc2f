/** A search for all of a long part compares it anew at each letter of a text that repeats its start. */
const HEAD_LENGTH = 8;

/** For each length of a start of `part`, the longest shorter start that it also ends in. */
function fallbacksOf(part: string): Uint32Array {
  const fallbacks = new Uint32Array(part.length + 1);
  for (let [at, matched] = [1, 0]; at < part.length; at++) {
    while (matched > 0 && part[at] !== part[matched]) matched = fallbacks[matched] as number;
    if (part[at] === part[matched]) matched++;
    fallbacks[at + 1] = matched;
  }
  return fallbacks;
}

/** Where `part` stands, overlapping places too, in one pass over the text (Knuth, Morris and Pratt). */
export function occurrences(text: string, part: string, limit = Infinity): number[] {
  const [head, fallbacks] = [part.slice(0, HEAD_LENGTH), fallbacksOf(part)];
  const found: number[] = [];
  for (let [at, matched] = [0, 0]; at < text.length && found.length < limit; at++) {
    if (matched === 0 && (at = text.indexOf(head, at)) < 0) break;
    const letter = text.charCodeAt(at);
    while (matched > 0 && letter !== part.charCodeAt(matched)) matched = fallbacks[matched] as number;
    if (letter === part.charCodeAt(matched)) matched++;
    if (matched < part.length) continue;
    found.push(at + 1 - matched);
    matched = fallbacks[matched] as number;
  }
  return found;
}
