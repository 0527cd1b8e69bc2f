/** The longest word that is stored as it is typed, for a site's own search, which knows nothing of escapes. */
export function spellingsOf(find: string): string[] {
  const words = find
    .replace(/%[\da-f]{2}/gi, ' ')
    .match(/[a-z\d]+|[\u0370-\u05bd\u05d0-\u05ea\u0620-\u1fff\u3040-\ud7a3]+/gi) ?? [find];
  const word = words.reduce((longest, next) => (next.length > longest.length ? next : longest));
  const inJson = word.replace(/[^ -~]/g, (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, '0')}`);
  return [...new Set([word, inJson, encodeURIComponent(word.toWellFormed())])];
}
