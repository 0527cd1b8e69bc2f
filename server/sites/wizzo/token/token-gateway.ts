import { hash } from 'node:crypto';
import { asText, isObject, type Json, type JsonObject } from '../../../common/json.ts';
import { Problem } from '../../../common/problem.ts';
import { wordSet } from '../../../common/text.ts';
import type { Outcome } from '../../contract/operation.ts';
import type { Fields, Panel, PanelAddress, PanelSummary, RecordId, RowPage, RowQuery } from '../../contract/panel.ts';
import type { WizzoChecklist } from '../checks/checklist.ts';
import { type Grants, type Gateway, schemaNotCached, type Target } from '../gateway.ts';
import { KEYS, wrongGuess } from '../guesses.ts';
import { actionOutcome, ifOffered, withNewId } from '../outcomes.ts';
import { readRowPage } from '../records/rows.ts';
import { readPanelList } from '../schema/schema.ts';
import { entriesOf, first, firstText, toId } from '../shapes.ts';
import { ChunkedSql } from '../sql/chunked-sql.ts';
import { queryRows } from '../sql/query-answer.ts';
import { formArguments, listArguments, tableArguments } from '../tool-arguments.ts';
import type { ToolClient } from './tool-client.ts';

const NEEDED_TOOLS = ['list_panels', 'panel_schema', 'list_rows'];
const CORE_TOOLS =
  wordSet(`list_panels panel_schema list_rows save_record set_field form_action delete_record db_query db_schema notify_admin
  remember recall update_playbook claim_items generate_image import_media delete_media search_media`);

/** By token: the site's own `/system/mcp` does the work. */
export class TokenGateway implements Gateway {
  readonly keepsUnsentFields = true;
  readonly tools: ToolClient;
  readonly sql: ChunkedSql;
  readonly #identity: string;

  constructor(tools: ToolClient, token: string) {
    this.tools = tools;
    this.#identity = `token:${hash('sha256', token).slice(0, 12)}`;
    this.sql = new ChunkedSql(async (sql) => queryRows(await tools.read('db_query', { sql })));
  }

  async check(checks: WizzoChecklist): Promise<void> {
    await checks.run('wizzo_token', 'The site accepts the token', 'failed', () => this.ping());
    await checks.run('wizzo_tools', 'The token may read the panels', 'failed', async () => {
      const names = (await this.tools.list(true)).map((tool) => tool.name);
      const missing = NEEDED_TOOLS.filter((name) => !names.includes(name));
      if (missing.length === 0) return;
      const message = `The token may not use ${missing.join(', ')}. Ask whoever issued it to allow that.`;
      throw new Problem('site_tool_not_allowed', message, { tool: missing.join(', ') });
    });
  }

  ping(): Promise<void> {
    return this.tools.greet();
  }

  async grants(): Promise<Grants> {
    // The site lists db_query also for admins whom it then refuses.
    const [tools, answer] = await Promise.all([this.tools.list(), ifOffered(this.sql.select('SELECT 1 AS one'))]);
    this.sql.forgetTables();
    const has = (name: string): boolean => tools.some((tool) => tool.name === name);
    return {
      identity: this.#identity,
      exactReads: answer !== undefined,
      forwardsSql: answer !== undefined,
      generatesImages: has('generate_image'),
      hasMedia: answer !== undefined || has('search_media') || has('import_media'),
      tools: tools.filter((tool) => !CORE_TOOLS.has(tool.name)),
    };
  }

  async listPanels(): Promise<PanelSummary[]> {
    return readPanelList(await this.tools.read('list_panels', {}));
  }

  async describe(address: PanelAddress, mayProbe: boolean): Promise<JsonObject> {
    if (!mayProbe) throw schemaNotCached(address);
    const answer = await this.tools.read('panel_schema', { ...tableArguments(address), ...formArguments(address) });
    if (!isObject(answer)) throw wrongGuess('tool_result', 'panel_schema did not answer with an object');
    return answer;
  }

  async listRows(panel: Panel, query: RowQuery): Promise<RowPage> {
    return readRowPage(await this.tools.read('list_rows', listArguments(panel, query)), query);
  }

  async save(
    { panel, id, guard }: Target<RecordId | undefined>,
    fields: Fields,
    allowShrink?: boolean,
  ): Promise<Outcome> {
    for (const value of Object.values(fields)) this.sql.expect(asText(value));
    const args = { ...formArguments(panel.address), id, fields, allow_shrink: allowShrink || undefined };
    const outcome = await this.tools.write('save_record', args, guard);
    if (outcome.state !== 'done') return outcome;
    const mode = firstText(outcome.data, ['mode']) ?? (id === undefined ? 'insert' : 'update');
    return withNewId({ ...outcome, mode }, KEYS.savedId);
  }

  setColumn({ panel, id, guard }: Target, field: string, value: Json): Promise<Outcome> {
    return this.#act('set_field', { ...tableArguments(panel.address), id, field, value }, guard);
  }

  press({ panel, id, guard }: Target, action: string): Promise<Outcome> {
    return this.#act('form_action', { ...formArguments(panel.address), id, action }, guard);
  }

  remove({ panel, id, guard }: Target): Promise<Outcome> {
    return this.#act('delete_record', { ...tableArguments(panel.address), id }, guard);
  }

  async claim(args: JsonObject): Promise<RecordId[] | undefined> {
    if (!(await this.tools.list(true)).some(({ name }) => name === 'claim_items')) return undefined;
    const outcome = await this.tools.write('claim_items', args);
    if ('problem' in outcome) throw outcome.problem;
    const claimed = first(outcome.data, KEYS.claimed);
    if (typeof claimed !== 'object') throw wrongGuess('tool_result', 'claim_items lists no claimed records');
    return entriesOf(claimed).map(([, item]) => toId(first(item, ['id']) ?? item));
  }

  async notifyAdmin(message: string): Promise<void> {
    const outcome = await this.tools.write('notify_admin', { message });
    if ('problem' in outcome) throw outcome.problem;
  }

  async close(): Promise<void> {
    // It holds nothing on the site.
  }

  async #act(tool: string, args: JsonObject, guard: Target['guard']): Promise<Outcome> {
    const outcome = await this.tools.write(tool, args, guard);
    return outcome.state === 'done' ? actionOutcome(outcome.data ?? null) : outcome;
  }
}
