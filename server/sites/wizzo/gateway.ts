import type { Json, JsonObject } from '../../common/json.ts';
import { Problem } from '../../common/problem.ts';
import type { Outcome } from '../contract/operation.ts';
import type { Fields, Panel, PanelAddress, PanelSummary, RecordId, RowPage, RowQuery } from '../contract/panel.ts';
import type { Capabilities } from '../contract/site.ts';
import type { WizzoChecklist } from './checklist.ts';
import type { SiteSql } from './sql/site-sql.ts';
import type { ToolClient } from './token/tool-client.ts';

export type Access = Pick<Capabilities, 'identity' | 'exactReads' | 'forwardsSql' | 'generatesImages' | 'tools'> & {
  hasMedia: boolean;
};

/** WIZZO's own panel tools: called on the site by token, or carried out here against its panels. */
export interface Gateway {
  readonly sql: SiteSql;
  /** For what only PHP inside the site can do. */
  readonly tools: ToolClient;
  /** Whether the site fills in the plain fields that a save leaves out. */
  readonly keepsUnsentFields: boolean;

  /** The checks of this way in. Those that both ways share follow if none fails. */
  check(checks: WizzoChecklist): Promise<void>;
  ping(): Promise<void>;
  access(): Promise<Access>;

  listPanels(): Promise<PanelSummary[]>;
  /** In the shape of `panel_schema`. */
  describe(address: PanelAddress, mayProbe: boolean): Promise<JsonObject>;
  listRows(panel: Panel, query: RowQuery): Promise<RowPage>;

  /** The writes may throw, but only before anything that changes the site has been sent. */
  save(panel: Panel, id: RecordId | undefined, fields: Fields, allowShrink?: boolean): Promise<Outcome>;
  setColumn(panel: Panel, id: RecordId, field: string, value: Json): Promise<Outcome>;
  press(panel: Panel, id: RecordId, action: string): Promise<Outcome>;
  remove(panel: Panel, id: RecordId): Promise<Outcome>;

  notifyAdmin(message: string): Promise<void>;
  close(): Promise<void>;
}

export function schemaNotCached({ panel }: PanelAddress): Problem {
  return new Problem(
    'schema_not_cached',
    `Paneldesk has not learnt the panel "${panel}" yet, and learning it may make an empty record for a moment, which a dry run or a read-only agent may not cause. Ask the admin to refresh this site's panels in Paneldesk.`,
    { panel },
  );
}
