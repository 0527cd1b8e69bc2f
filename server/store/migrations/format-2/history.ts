export const historyUpgrade = `
ALTER TABLE calls ADD COLUMN write_id INTEGER;

-- Apart from the plans, so that a search of the titles reads no article.
CREATE TABLE change_titles (change_id INTEGER PRIMARY KEY REFERENCES changes ON DELETE CASCADE, title TEXT);
INSERT INTO change_titles SELECT change_id, plan ->> 'title' FROM change_plans;
CREATE TRIGGER title_of_new_plan AFTER INSERT ON change_plans BEGIN
  REPLACE INTO change_titles VALUES (NEW.change_id, NEW.plan ->> 'title');
END;
CREATE TRIGGER title_of_changed_plan AFTER UPDATE OF plan ON change_plans BEGIN
  REPLACE INTO change_titles VALUES (NEW.change_id, NEW.plan ->> 'title');
END;
`;
