import { AMONG } from '../../../store/statements.ts';
import type { Choice } from '../../../text/merging/passages.ts';
import { type Change, IS_OUTSTANDING_SQL } from '../../model/change.ts';
import type { WriteReader } from '../write-reader.ts';

/** A person's choices in a conflict, by field and then by passage. */
export type Choices = Record<string, Record<string, Choice>>;

/** Of a change `c`: the write for want of which it is stale, if that is why. */
export const BLOCKER = `CASE c.status WHEN 'stale' THEN (SELECT result ->> '$.problem.extra.write' FROM change_results
  WHERE change_id = c.id AND result ->> '$.problem.code' = 'earlier_write_changed') END`;

const DEPENDENTS = `WITH RECURSIVE dependents(id) AS (
  SELECT change_id FROM dependencies WHERE needs = ?
  UNION SELECT d.change_id FROM dependencies d JOIN dependents ON d.needs = dependents.id) SELECT id FROM dependents`;

const SAME_AGENT_AND_RECORD = `record_key = ? AND agent_id = (SELECT agent_id FROM changes WHERE id = ?) AND open = 1`;

/** The rows behind reviewing: how waiting changes build on each other, and what a reviewer has noted on them. */
export class ReviewChanges {
  readonly #writes: WriteReader;

  constructor(writes: WriteReader) {
    this.#writes = writes;
  }

  openOfRun(runId: number): Change[] {
    return this.#writes.where('open = 1 AND write_id IN (SELECT id FROM writes WHERE run_id = ?)', runId);
  }

  unread(siteId: number): Change[] {
    return this.#writes.where("unread AND site_id = ? AND status = 'pending' ORDER BY c.id", siteId);
  }

  /** Not those that a person has corrected themselves. */
  unsentCompanions(writeId: number): Change[] {
    const condition = `write_id = ? AND open AND +status IN ('pending', 'approved', 'stale') AND NOT corrected
      AND plan ->> 'isCompanion'`;
    return this.#writes.where(condition, writeId);
  }

  hasUnsent(siteId: number, recordKey: string): boolean {
    const sql = "SELECT 1 FROM changes WHERE record_key = ? AND +site_id = ? AND +status IN ('pending', 'approved')";
    return this.#writes.store.get(sql, recordKey, siteId) !== undefined;
  }

  /** The same agent's outstanding changes to the record that were queued before it. */
  earlier({ id, recordKey }: Change): Change[] {
    const condition = `${SAME_AGENT_AND_RECORD} AND c.id < ? AND +${IS_OUTSTANDING_SQL} ORDER BY c.id`;
    return this.#writes.where(condition, recordKey, id, id);
  }

  /** The same agent's unsent changes to the record that were queued after it. */
  later({ id, recordKey }: Change): Change[] {
    const condition = `${SAME_AGENT_AND_RECORD} AND c.id > ? AND +status IN ('pending', 'approved') ORDER BY c.id`;
    return this.#writes.where(condition, recordKey, id, id);
  }

  /** The unsent changes that wait for it, through any number of others. */
  waitingFor(changeId: number): Pick<Change, 'id' | 'writeId' | 'recordKey'>[] {
    const sql = `SELECT id, write_id AS writeId, record_key AS recordKey FROM changes
      WHERE id IN (${DEPENDENTS}) AND +status IN ('pending', 'approved') ORDER BY id`;
    return this.#writes.store.all(sql, changeId);
  }

  /** Those that are stale only for want of an earlier change, and that build on this one. */
  blockedBy(changeId: number): Change[] {
    const isBlocked = `+open AND ${BLOCKER} IS NOT NULL`;
    return this.#writes.where(`c.id IN (${DEPENDENTS}) AND ${isBlocked} ORDER BY c.id`, changeId);
  }

  needIds(changeId: number): number[] {
    const sql = 'SELECT needs FROM dependencies WHERE change_id = ?';
    return this.#writes.store.all<{ needs: number }>(sql, changeId).map(({ needs }) => needs);
  }

  addNeeds(changeId: number, needs: number[]): void {
    for (const need of needs)
      this.#writes.store.run('INSERT OR IGNORE INTO dependencies VALUES (?, ?)', changeId, need);
  }

  dropNeed(changeId: number, need: number): void {
    this.#writes.store.run('DELETE FROM dependencies WHERE change_id = ? AND needs = ?', changeId, need);
  }

  /** A write goes by the title of its first change, unless its tool gave it another. */
  retitleWrite({ writeId, position, plan }: Change, title: string): void {
    if (position === 1)
      this.#writes.store.run('UPDATE writes SET title = ? WHERE id = ? AND title = ?', title, writeId, plan.title);
  }

  /** What a record's placeholder stood for is on the site now, under this key. */
  moveRecord(fromKey: string, toKey: string): void {
    this.#writes.store.run('UPDATE changes SET record_key = ? WHERE record_key = ?', toKey, fromKey);
  }

  isLeftOut(changeId: number): boolean {
    return this.#writes.store.get('SELECT 1 FROM changes WHERE id = ? AND left_out', changeId) !== undefined;
  }

  setLeftOut(changeIds: number[], isLeftOut: boolean): void {
    const sql = `UPDATE changes SET left_out = ? WHERE id ${AMONG}`;
    this.#writes.store.run(sql, Number(isLeftOut), JSON.stringify(changeIds));
  }

  choices(changeId: number): Choices {
    const row = this.#writes.store.get<{ choices: string | null }>(
      'SELECT choices FROM changes WHERE id = ?',
      changeId,
    );
    return JSON.parse(row?.choices ?? '{}') as Choices;
  }

  setChoices(changeId: number, choices: Choices | undefined): void {
    this.#writes.store.run(
      'UPDATE changes SET choices = ? WHERE id = ?',
      choices ? JSON.stringify(choices) : null,
      changeId,
    );
  }

  /** An agent's open writes, newest first, with the tools that each needs and whether any of it was approved by nobody. */
  openOfAgent(agentId: number): { id: number; tools: string[]; isAutomatic: boolean }[] {
    const rows = this.#writes.store.all<{ id: number; tools: string; isAutomatic: number }>(
      `SELECT id, needs_tools AS tools,
         EXISTS (SELECT 1 FROM changes WHERE write_id = writes.id AND status = 'approved' AND door = 'auto') AS isAutomatic
       FROM writes WHERE agent_id = ? AND open ORDER BY id DESC`,
      agentId,
    );
    return rows.map(({ id, tools, isAutomatic }) => ({
      id,
      tools: JSON.parse(tools) as string[],
      isAutomatic: isAutomatic === 1,
    }));
  }
}
