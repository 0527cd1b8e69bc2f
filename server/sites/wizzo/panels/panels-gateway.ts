import type { Json, JsonObject } from '../../../common/json.ts';
import { Problem, SiteUnavailable, toProblem } from '../../../common/problem.ts';
import type { SiteDatabase } from '../../database/site-database.ts';
import type { SiteHttp } from '../../http/site-http.ts';
import type { Outcome } from '../../operation.ts';
import type { Fields, Panel, PanelAddress, PanelSummary, RecordId, RowPage, RowQuery } from '../../panel.ts';
import type { DriverNotes } from '../../site.ts';
import type { WizzoChecklist } from '../checklist.ts';
import type { Access, Gateway } from '../gateway.ts';
import { PANEL_HTTP, wrongGuess } from '../guesses.ts';
import { Memo } from '../memo.ts';
import { ifOffered } from '../outcomes.ts';
import { DirectSql } from '../sql/direct-sql.ts';
import { ToolClient } from '../token/tool-client.ts';
import { formArguments, listArguments, tableArguments } from '../tool-arguments.ts';
import { adminName, chatTable, listPanels, logTable, sessionTable, tokenTable } from './admin-tables.ts';
import { Ghosts } from './ghosts.ts';
import { NOW } from './own-tables.ts';
import { PanelForms } from './panel-forms.ts';
import { PanelHttp } from './panel-http.ts';
import { act, discoverTable, listRows } from './panel-tables.ts';
import { Pass } from './pass.ts';

const MEDIA_TOOLS = ['import_media', 'delete_media', 'generate_image', 'search_media'];
const LOGGED_CHARACTERS = 2000;

export interface PanelsSettings {
  http: SiteHttp;
  root: string;
  admin: { id: number; path: string };
  database: SiteDatabase;
  prefix?: string;
  notes: DriverNotes;
  secrets: string[];
}

/** By panels: does here what WIZZO's own MCP server does, with a session row and requests to the admin panel. */
export class PanelsGateway implements Gateway {
  readonly keepsUnsentFields = false;
  readonly sql: DirectSql;
  readonly tools: ToolClient;
  readonly #settings: PanelsSettings;
  readonly #session: Pass<'admin' | 'address' | 'created'>;
  readonly #token: Pass<'admin' | 'name' | 'tools'>;
  readonly #http: PanelHttp;
  readonly #ghosts: Ghosts;
  readonly #forms: PanelForms;
  readonly #checked = new Memo<string>();
  readonly #logging = new Set<Promise<void>>();
  #openPanel: string | undefined;

  constructor(settings: PanelsSettings) {
    const { http, root, admin, database, notes, secrets } = settings;
    this.#settings = settings;
    this.sql = new DirectSql(database, settings.prefix);
    const shared = { database, notes, secrets };
    this.#session = new Pass({
      ...shared,
      noteKey: 'session_row',
      table: () => this.#checkedAdmin().then(() => sessionTable(this.sql)),
      values: { admin: admin.id, address: PANEL_HTTP.loginAddress, created: NOW },
    });
    this.#token = new Pass({
      ...shared,
      noteKey: 'token_row',
      table: () => this.#checkedAdmin().then(() => tokenTable(this.sql)),
      values: { admin: admin.id, name: 'Paneldesk (media)', tools: JSON.stringify(MEDIA_TOOLS) },
    });
    this.tools = new ToolClient(http, root, this.#token, notes, Problem);
    const adminRoot = new URL(`${[root, ...admin.path.split('/').filter(Boolean)].join('/')}/`);
    this.#http = new PanelHttp(http, adminRoot, this.#session);
    this.#ghosts = new Ghosts(database, notes, this.#http);
    this.#forms = new PanelForms(this.#http, this.sql, this.#ghosts, notes);
  }

  async check(checks: WizzoChecklist): Promise<void> {
    this.#checked.clear();
    await checks.guess('admin_table', 'failed', () => adminName(this.sql, this.#settings.admin.id));
    await checks.guess('session_table', 'failed', () => sessionTable(this.sql));
    await checks.guess('token_table', 'warning', () => tokenTable(this.sql));
    await checks.guess('log_table', 'warning', () => logTable(this.sql));
    await checks.guess('chat_table', 'warning', () => chatTable(this.sql));
    await checks.guess('session_login', 'failed', () => this.ping());
  }

  async ping(): Promise<void> {
    const names = (await listPanels(this.sql)).map(({ name }) => name);
    for (const panel of new Set([this.#openPanel ?? [], names].flat())) {
      if (!(await ifOffered(discoverTable(this.#http, { panel })))) continue;
      this.#openPanel = panel;
      return this.#ghosts.removeLeftovers();
    }
    const { code, message, extra } = wrongGuess(
      'session_login',
      `no panel under ${this.#settings.admin.path} opened. Check that path, the admin's permissions, and that the database is this site's`,
    );
    throw new SiteUnavailable(code, message, extra);
  }

  async access(): Promise<Access> {
    const name = await this.#checkedAdmin();
    const tools = await ifOffered(this.tools.list(true));
    return {
      identity: `admin:${this.#settings.admin.id}:${name}`,
      exactReads: true,
      forwardsSql: false,
      generatesImages: tools?.some((tool) => tool.name === 'generate_image') ?? false,
      hasMedia: true,
      tools: [],
    };
  }

  listPanels(): Promise<PanelSummary[]> {
    return this.#logged('list_panels', {}, listPanels(this.sql));
  }

  async describe(address: PanelAddress, mayProbe: boolean): Promise<JsonObject> {
    const args = { ...tableArguments(address), ...formArguments(address) };
    const table = await this.#logged('panel_schema', args, discoverTable(this.#http, address));
    const learnt = await this.#forms.learn(address, table, mayProbe);
    return {
      table: table ?? null,
      table_error: table ? null : 'This page has no table.',
      form_error: learnt ? null : 'No form was found for this panel. If it has one, name its page in form_page.',
      ...learnt,
    };
  }

  listRows(panel: Panel, query: RowQuery): Promise<RowPage> {
    return this.#logged('list_rows', listArguments(panel, query), listRows(this.#http, panel, query));
  }

  save(panel: Panel, id: RecordId | undefined, fields: Fields): Promise<Outcome> {
    return this.#logged(
      'save_record',
      { ...formArguments(panel.address), id, fields },
      this.#forms.save(panel, id, fields),
    );
  }

  setColumn(panel: Panel, id: RecordId, field: string, value: Json): Promise<Outcome> {
    return this.#onTable('set_field', panel, 'editable_field', { id, field, value });
  }

  press(panel: Panel, id: RecordId, action: string): Promise<Outcome> {
    return this.#logged(
      'form_action',
      { ...formArguments(panel.address), id, action },
      this.#forms.press(panel, id, action),
    );
  }

  remove(panel: Panel, id: RecordId): Promise<Outcome> {
    return this.#onTable('delete_record', panel, 'DELETE', { id });
  }

  async notifyAdmin(message: string): Promise<void> {
    await this.#checkedAdmin();
    const { database, admin } = this.#settings;
    await (await chatTable(this.sql)).insert(database, { admin: admin.id, message, created: NOW });
  }

  /** What cannot be removed now stays noted for the next start; a session or token also expires by itself. */
  async close(): Promise<void> {
    await Promise.all(this.#logging);
    await Promise.allSettled([this.#session.remove(), this.#token.remove(), this.#ghosts.removeLeftovers()]);
  }

  /** The admin's name, once the read-only checks have passed. No row is made before that. */
  #checkedAdmin(): Promise<string> {
    return this.#checked.get('admin', async () => {
      try {
        const [name] = await Promise.all([
          adminName(this.sql, this.#settings.admin.id),
          sessionTable(this.sql),
          listPanels(this.sql),
        ]);
        await Promise.all([this.#token.removeLeftovers(), this.#ghosts.removeLeftovers()]);
        return name;
      } catch (error) {
        // Nothing works without these, so approved writes should wait rather than fail.
        const { code, message, extra } = toProblem(error);
        throw new SiteUnavailable(code, message, extra);
      }
    });
  }

  #onTable(tool: string, { address, schema }: Panel, action: string, values: JsonObject): Promise<Outcome> {
    const form = { tbl_action: action, tblID: schema.table?.id, ...values };
    return this.#logged(
      tool,
      { ...tableArguments(address), ...values },
      act(this.#http, { address, page: address.page, form }),
    );
  }

  /** The site's log is written beside the call: a log that fails neither delays nor fails it. The check reports that. */
  #logged<Result>(tool: string, args: JsonObject, call: Promise<Result>): Promise<Result> {
    const write = async (): Promise<void> => {
      const admin = `mcp:${await this.#checkedAdmin()}`;
      const details = JSON.stringify(args).slice(0, LOGGED_CHARACTERS).toWellFormed();
      const values = { admin, call: `MCP ${tool}`, details, address: PANEL_HTTP.loginAddress, created: NOW };
      await (await logTable(this.sql)).insert(this.#settings.database, values);
    };
    const logging = write()
      .catch(() => undefined)
      .finally(() => this.#logging.delete(logging));
    this.#logging.add(logging);
    return call;
  }
}
