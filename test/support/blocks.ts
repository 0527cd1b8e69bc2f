/** A paragraph as the block editor stores it, so that a write does not turn it into other blocks. */
export const paragraph = (words: string) => `<!-- wp:paragraph -->\n<p>${words}</p>\n<!-- /wp:paragraph -->`;
export const blocks = (...texts: string[]) => texts.map(paragraph).join('\n\n');
