import type { Json, JsonObject } from '../../../common/json.ts';
import { asUnavailable, isRefusal, Problem } from '../../../common/problem.ts';
import type { Outcome } from '../../contract/operation.ts';
import type {
  Fields,
  Panel,
  PanelAddress,
  PanelSummary,
  RecordId,
  RowPage,
  RowQuery,
  PanelSchema,
} from '../../contract/panel.ts';
import type { SiteHttp } from '../../http/site-http.ts';
import type { WizzoChecklist } from '../checks/checklist.ts';
import type { Grants, Gateway, Target } from '../gateway.ts';
import { wrongGuess } from '../guesses.ts';
import { ifOffered, refusal } from '../outcomes.ts';
import { isOn } from '../shapes.ts';
import { DirectSql } from '../sql/direct-sql.ts';
import { McpEndpoint } from '../token/mcp-endpoint.ts';
import { ToolClient } from '../token/tool-client.ts';
import { formArguments, listArguments, tableArguments } from '../tool-arguments.ts';
import { listPanels } from './admin-tables.ts';
import { Ghosts } from './ghosts.ts';
import { OwnRows, type OwnRowsSettings } from './own-rows.ts';
import { PanelForms } from './panel-forms.ts';
import { PanelHttp } from './panel-http.ts';
import { actOnTable, discoverTable, listRows } from './panel-tables.ts';

/** Fewer may be only those panels' own faults. */
const CRASHES_OF_A_BROKEN_SITE = 3;

export interface PanelsSettings extends OwnRowsSettings {
  http: SiteHttp;
  root: string;
  admin: { id: number; path: string };
  prefix?: string;
}

/** By panels: does here what WIZZO's own MCP server does, with a session row and requests to the admin panel. */
export class PanelsGateway implements Gateway {
  readonly keepsUnsentFields = false;
  readonly sql: DirectSql;
  readonly tools: ToolClient;
  readonly #admin: PanelsSettings['admin'];
  readonly #rows: OwnRows;
  readonly #http: PanelHttp;
  readonly #ghosts: Ghosts;
  readonly #forms: PanelForms;
  #openPanel: string | undefined;

  constructor(settings: PanelsSettings) {
    const { http, root, admin, database, notes } = settings;
    this.#admin = admin;
    this.sql = new DirectSql(database, settings.prefix);
    this.#rows = new OwnRows(settings, this.sql, () => this.#ghosts.removeLeftovers());
    this.tools = new ToolClient(new McpEndpoint(http, root, this.#rows.token, notes, Problem));
    const adminRoot = new URL(`${[root, ...admin.path.split('/').filter(Boolean)].join('/')}/`);
    this.#http = new PanelHttp(http, adminRoot, this.#rows.session);
    this.#ghosts = new Ghosts(database, notes, this.#http);
    this.#forms = new PanelForms(this.#http, this.sql, this.#ghosts);
  }

  async check(checks: WizzoChecklist): Promise<void> {
    await this.#rows.check(checks);
    await checks.guess('session_login', 'failed', () => this.ping());
  }

  async ping(): Promise<void> {
    const names = (await listPanels(this.sql)).map(({ name }) => name);
    const crashes: Problem[] = [];
    for (const panel of new Set([this.#openPanel ?? [], names].flat())) {
      const table = await ifOffered(discoverTable(this.#http, { panel })).catch((error: unknown) => {
        if (!isRefusal(error)) throw error;
        crashes.push(error);
        if (crashes.length === CRASHES_OF_A_BROKEN_SITE) throw error;
      });
      if (!table) continue;
      this.#openPanel = panel;
      return this.#ghosts.removeLeftovers();
    }
    if (crashes[0]) throw crashes[0];
    const detail = `no panel under ${this.#admin.path} opened. Check that path, the admin's permissions, and that the database is this site's`;
    throw asUnavailable(wrongGuess('session_login', detail));
  }

  async grants(): Promise<Grants> {
    const name = await this.#rows.checkedAdmin();
    const tools = await ifOffered(this.tools.list(true));
    return {
      identity: `admin:${this.#admin.id}:${name}`,
      exactReads: true,
      forwardsSql: false,
      generatesImages: tools?.some((tool) => tool.name === 'generate_image') ?? false,
      hasMedia: true,
      tools: [],
    };
  }

  listPanels(): Promise<PanelSummary[]> {
    this.#rows.log('list_panels', {});
    return listPanels(this.sql);
  }

  async describe(address: PanelAddress, mayProbe: boolean, earlier?: PanelSchema): Promise<JsonObject> {
    this.#rows.log('panel_schema', { ...tableArguments(address), ...formArguments(address) });
    const table = await discoverTable(this.#http, address);
    const learnt = await this.#forms.learn(address, table, mayProbe, earlier);
    return {
      table: table ?? null,
      table_error: table ? null : 'This page has no table.',
      form_error: learnt ? null : 'No form was found for this panel. If it has one, name its page in form_page.',
      ...learnt,
    };
  }

  listRows(panel: Panel, query: RowQuery): Promise<RowPage> {
    this.#rows.log('list_rows', listArguments(panel, query));
    return listRows(this.#http, panel, query);
  }

  save(target: Target<RecordId | undefined>, fields: Fields): Promise<Outcome> {
    const { panel, id } = target;
    this.#rows.log('save_record', { ...formArguments(panel.address), id, fields });
    return this.#forms.save(target, fields);
  }

  setColumn(target: Target, field: string, value: Json): Promise<Outcome> {
    const { panel, id } = target;
    this.#rows.log('set_field', { ...tableArguments(panel.address), id, field, value });
    return actOnTable(this.#http, target, 'editable_field', { field, value });
  }

  press(target: Target, action: string): Promise<Outcome> {
    const { panel, id } = target;
    this.#rows.log('form_action', { ...formArguments(panel.address), id, action });
    return this.#forms.press(target, action);
  }

  async remove(target: Target): Promise<Outcome> {
    const { panel, id } = target;
    this.#rows.log('delete_record', { ...tableArguments(panel.address), id });
    // The cached schema may be weeks old, and nothing says that a panel checks this itself.
    const table = await discoverTable(this.#http, panel.address);
    if (!isOn(table?.has_delete)) return refusal('this panel does not allow deleting');
    return actOnTable(this.#http, target, 'DELETE');
  }

  notifyAdmin(message: string): Promise<void> {
    return this.#rows.chat(message);
  }

  close(): Promise<void> {
    return this.#rows.close();
  }
}
