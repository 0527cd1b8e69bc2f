export const wordpressUpgrade = ``;
