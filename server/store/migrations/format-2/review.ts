export const reviewUpgrade = ``;
