export const sendingUpgrade = ``;
