/** A link that stands in other text. Percent-encoded, it is how page builders keep one in a shortcode. */
export const BARE_LINK = /https?(?::\/\/[^\s<>"'`|\\]+|%3A%2F%2F[^\s<>"'`|\\&]+)/gi;

export function isAddress(text: string): boolean {
  return /^(?:https?:\/\/|\/|tel:|sms:|mailto:)\S*$/i.test(text);
}

export function percentEncoded(text: string): string {
  return encodeURIComponent(text.toWellFormed()).replace(
    /['()]/g,
    (character) => `%${character.charCodeAt(0).toString(16)}`,
  );
}

/** A text that is not valid percent-encoding stays as it is. */
export function percentDecoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
