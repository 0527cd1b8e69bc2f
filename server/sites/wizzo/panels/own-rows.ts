import type { JsonObject } from '../../../common/json.ts';
import { asUnavailable, toProblem } from '../../../common/problem.ts';
import type { SiteDatabase } from '../../../sql/site-database.ts';
import type { DriverNotes } from '../../contract/driver.ts';
import type { WizzoChecklist } from '../checks/checklist.ts';
import { PANEL_HTTP } from '../guesses.ts';
import { Memo } from '../memo.ts';
import type { SiteSql } from '../sql/site-sql.ts';
import { adminName, chatTable, listPanels, logTable, sessionTable, tokenTable } from './admin-tables.ts';
import { NOW } from './own-tables.ts';
import { Pass } from './pass.ts';

const MEDIA_TOOLS = ['import_media', 'delete_media', 'generate_image', 'search_media'];
const LOGGED_CHARACTERS = 2000;

export interface OwnRowsSettings {
  admin: { id: number };
  database: SiteDatabase;
  notes: DriverNotes;
  secrets: string[];
}

/** The rows that Paneldesk itself makes in WIZZO's tables, none before the read-only checks have passed. */
export class OwnRows {
  readonly session: Pass<'admin' | 'address' | 'created'>;
  readonly token: Pass<'admin' | 'name' | 'tools'>;
  readonly #settings: OwnRowsSettings;
  readonly #sql: SiteSql;
  readonly #tidy: () => Promise<void>;
  readonly #checked = new Memo<string>();
  readonly #logging = new Set<Promise<void>>();

  /** `tidy` removes what else a crash may have left, once the checks have passed. */
  constructor(settings: OwnRowsSettings, sql: SiteSql, tidy: () => Promise<void>) {
    const { admin, database, notes, secrets } = settings;
    this.#settings = settings;
    this.#sql = sql;
    this.#tidy = tidy;
    const shared = { database, notes, secrets };
    this.session = new Pass({
      ...shared,
      noteKey: 'session_row',
      table: () => this.checkedAdmin().then(() => sessionTable(sql)),
      values: { admin: admin.id, address: PANEL_HTTP.loginAddress, created: NOW },
    });
    this.token = new Pass({
      ...shared,
      noteKey: 'token_row',
      table: () => this.checkedAdmin().then(() => tokenTable(sql)),
      values: { admin: admin.id, name: 'Paneldesk (media)', tools: JSON.stringify(MEDIA_TOOLS) },
    });
  }

  async check(checks: WizzoChecklist): Promise<void> {
    this.#checked.clear();
    await checks.guess('admin_table', 'failed', () => adminName(this.#sql, this.#settings.admin.id));
    await checks.guess('session_table', 'failed', () => sessionTable(this.#sql));
    await checks.guess('token_table', 'warning', () => tokenTable(this.#sql));
    await checks.guess('log_table', 'warning', () => logTable(this.#sql));
    await checks.guess('chat_table', 'warning', () => chatTable(this.#sql));
  }

  /** The admin's name, once the read-only checks have passed. */
  checkedAdmin(): Promise<string> {
    return this.#checked.get('admin', async () => {
      try {
        const [name] = await Promise.all([
          adminName(this.#sql, this.#settings.admin.id),
          sessionTable(this.#sql),
          listPanels(this.#sql),
        ]);
        await Promise.all([this.token.removeLeftovers(), this.#tidy()]);
        return name;
      } catch (error) {
        // Nothing works without these, so approved writes should wait rather than fail.
        throw asUnavailable(toProblem(error));
      }
    });
  }

  async chat(message: string): Promise<void> {
    await this.checkedAdmin();
    const { database, admin } = this.#settings;
    await (await chatTable(this.#sql)).insert(database, { admin: admin.id, message, created: NOW });
  }

  /** The site's log is written beside the call: a log that fails neither delays nor fails it. The check reports that. */
  log(tool: string, args: JsonObject): void {
    const write = async (): Promise<void> => {
      const admin = `mcp:${await this.checkedAdmin()}`;
      const details = JSON.stringify(args).slice(0, LOGGED_CHARACTERS).toWellFormed();
      const values = { admin, call: `MCP ${tool}`, details, address: PANEL_HTTP.loginAddress, created: NOW };
      await (await logTable(this.#sql)).insert(this.#settings.database, values);
    };
    const logging = write()
      .catch(() => undefined)
      .finally(() => this.#logging.delete(logging));
    this.#logging.add(logging);
  }

  /** What cannot be removed now stays noted for the next start; a session or token also expires by itself. */
  async close(): Promise<void> {
    await Promise.all(this.#logging);
    await Promise.allSettled([this.session.remove(), this.token.remove(), this.#tidy()]);
  }
}
