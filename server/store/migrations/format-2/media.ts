export const mediaUpgrade = ``;
