/** A link that stands in other text. Percent-encoded, it is how page builders keep one in a shortcode. */
export const BARE_LINK = /https?(?::\/\/[^\s<>"'`|\\]+|%3A%2F%2F[^\s<>"'`|\\&]+)/gi;

export function isAddress(text: string): boolean {
  return /^(?:https?:\/\/|\/|tel:|sms:|mailto:)\S*$/i.test(text);
}
