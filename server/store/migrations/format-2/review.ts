export const reviewUpgrade = `
-- What a reviewer has unticked, and their choices in a conflict.
ALTER TABLE changes ADD COLUMN left_out INTEGER NOT NULL DEFAULT 0;
ALTER TABLE changes ADD COLUMN choices TEXT;
`;
