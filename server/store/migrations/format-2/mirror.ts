export const mirrorUpgrade = ``;
