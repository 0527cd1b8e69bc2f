export const sendingUpgrade = `
ALTER TABLE sites ADD COLUMN login_refusal TEXT;

-- Its agent stopped the call, so whatever comes back unsent is not sent again.
ALTER TABLE writes ADD COLUMN cancelled INTEGER NOT NULL DEFAULT 0;
`;
