import type { Json, JsonObject } from '../../common/json.ts';
import { Problem } from '../../common/problem.ts';
import type { Outcome, SendGuard } from '../contract/operation.ts';
import type {
  Fields,
  Panel,
  PanelAddress,
  PanelSummary,
  RecordId,
  RowPage,
  RowQuery,
  PanelSchema,
} from '../contract/panel.ts';
import type { Capabilities } from '../contract/site.ts';
import type { WizzoChecklist } from './checks/checklist.ts';
import type { SiteSql } from './sql/site-sql.ts';
import type { ToolClient } from './token/tool-client.ts';

export type Grants = Pick<Capabilities, 'identity' | 'exactReads' | 'forwardsSql' | 'generatesImages' | 'tools'> & {
  hasMedia: boolean;
};

/** The record that a write goes to. A write that completes an earlier one has no guard. */
export type Target<Id = RecordId> = { panel: Panel; id: Id; guard: SendGuard | undefined };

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
  grants(): Promise<Grants>;

  listPanels(): Promise<PanelSummary[]>;
  /** In the shape of `panel_schema`. An `earlier` description may spare a probe. */
  describe(address: PanelAddress, mayProbe: boolean, earlier?: PanelSchema): Promise<JsonObject>;
  listRows(panel: Panel, query: RowQuery): Promise<RowPage>;

  /** The writes may throw, but only before anything that changes the site has been sent. */
  save(target: Target<RecordId | undefined>, fields: Fields, allowShrink?: boolean): Promise<Outcome>;
  setColumn(target: Target, field: string, value: Json): Promise<Outcome>;
  press(target: Target, action: string): Promise<Outcome>;
  remove(target: Target): Promise<Outcome>;

  /** Takes the arguments of `claim_items`, and answers the ids that it got. Nothing, where this login cannot. */
  claim?(args: JsonObject): Promise<RecordId[] | undefined>;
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
