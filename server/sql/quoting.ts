export const quoteName = (name: string): string => `\`${name.replaceAll('`', '``')}\``;

/** Quotes and backslashes are doubled, so the string ends at the same place with or without NO_BACKSLASH_ESCAPES. */
export const quoteString = (value: string): string =>
  `'${value.replace(/['\\]/g, '$&$&').replaceAll('\0', String.raw`\0`)}'`;
