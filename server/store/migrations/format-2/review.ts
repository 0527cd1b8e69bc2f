export const reviewUpgrade = `
-- What a reviewer has unticked, and their choices in a conflict.
ALTER TABLE changes ADD COLUMN left_out INTEGER NOT NULL DEFAULT 0;
ALTER TABLE changes ADD COLUMN choices TEXT;

-- What they have typed into a field, or into a passage of a conflict, and not yet saved.
CREATE TABLE unsaved_edits (
  change_id INTEGER NOT NULL REFERENCES changes ON DELETE CASCADE,
  name TEXT NOT NULL,
  passage TEXT NOT NULL,
  typing TEXT NOT NULL,
  PRIMARY KEY (change_id, name, passage)
);

-- The long texts of plans and results, in compressed pieces that they share.
CREATE TABLE text_pieces (id INTEGER PRIMARY KEY, hash BLOB NOT NULL UNIQUE, body BLOB NOT NULL);
CREATE TABLE change_pieces (
  change_id INTEGER NOT NULL REFERENCES changes ON DELETE CASCADE,
  slot TEXT NOT NULL,
  piece_id INTEGER NOT NULL,
  PRIMARY KEY (change_id, slot, piece_id)
) WITHOUT ROWID;
CREATE INDEX change_pieces_by_piece ON change_pieces (piece_id);
CREATE TRIGGER text_pieces_unused AFTER DELETE ON change_pieces
WHEN NOT EXISTS (SELECT 1 FROM change_pieces WHERE piece_id = old.piece_id)
BEGIN DELETE FROM text_pieces WHERE id = old.piece_id; END;
`;
