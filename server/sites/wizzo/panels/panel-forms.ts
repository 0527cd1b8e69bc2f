import { asText, type JsonObject, isObject } from '../../../common/json.ts';
import { Problem } from '../../../common/problem.ts';
import type { Outcome } from '../../contract/operation.ts';
import type { Fields, Panel, PanelAddress, RecordId, PanelSchema } from '../../contract/panel.ts';
import { failedWrite } from '../../http/failures.ts';
import { schemaNotCached, type Target } from '../gateway.ts';
import { KEYS, PANEL_HTTP, wrongGuess } from '../guesses.ts';
import { brokenOff } from '../outcomes.ts';
import { findMainTable } from '../records/record-table.ts';
import { newestFirst } from '../records/rows.ts';
import { formFields, notesOf, readButtons, undescribed } from '../schema/schema.ts';
import { firstText, toId } from '../shapes.ts';
import type { SiteSql, Table } from '../sql/site-sql.ts';
import type { Ghosts } from './ghosts.ts';
import { failureIn, type PanelHttp } from './panel-http.ts';
import { act, discovered, listRows } from './panel-tables.ts';

const CREATE_THEN_EDIT = 'create_then_edit';

type Learnt = { form: JsonObject; form_mode: string; edit_page: string };

/** Learns and posts the panels' forms. */
export class PanelForms {
  readonly #http: PanelHttp;
  readonly #sql: SiteSql;
  readonly #ghosts: Ghosts;

  constructor(http: PanelHttp, sql: SiteSql, ghosts: Ghosts) {
    this.#http = http;
    this.#sql = sql;
    this.#ghosts = ghosts;
  }

  /** From an existing record where possible, since opening the insert page may make one. */
  async learn(
    address: PanelAddress,
    table: JsonObject | undefined,
    mayProbe: boolean,
    earlier?: PanelSchema,
  ): Promise<Learnt | undefined> {
    const probed = earlier && learntIn({ address, schema: earlier });
    const insertPage = address.formPage ?? PANEL_HTTP.insertPage;
    const query = { ...newestFirst(), withActions: true };
    const [row] = table ? (await listRows(this.#http, { ...undescribed(address.panel), address }, query)).rows : [];
    if (row) {
      const links = (row.actions ?? []).map(
        (action) => this.#http.recordAt(address, firstText(action, KEYS.link))?.page,
      );
      const linked = links.find((page) =>
        address.formPage ? page === address.formPage : PANEL_HTTP.formPages.includes(page ?? ''),
      );
      const page = probed?.edit_page ?? linked ?? (address.formPage ? undefined : PANEL_HTTP.editPage);
      const form = page === undefined ? undefined : await this.#discover(address, page, row.id);
      if (page && form) return { form, edit_page: page, form_mode: page === insertPage ? 'insert' : CREATE_THEN_EDIT };
    }
    if (probed?.form_mode === CREATE_THEN_EDIT) return probed;
    if (!probed && !mayProbe && (table || address.formPage)) throw schemaNotCached(address);
    // With no table there are no rows to watch, so a form is looked for only on a page that was named.
    if (!table) return address.formPage ? this.#learnFrom(address, insertPage) : undefined;

    const records = await this.#sql.findTable([firstText(table, KEYS.databaseTable) ?? address.panel]);
    if (!records) return undefined;
    const { reply, ghost } = await this.#ghosts.open(records, {
      address,
      page: insertPage,
      effect: 'write',
      header: 'AI-Form-Discovery',
    });
    try {
      const form = ghost ? await this.#discover(address, ghost.page, ghost.id) : discovered(reply);
      return (
        form && {
          form,
          edit_page: ghost?.page ?? insertPage,
          form_mode: ghost ? CREATE_THEN_EDIT : 'insert',
        }
      );
    } finally {
      await ghost?.remove();
    }
  }

  async save(target: Target<RecordId | undefined>, fields: Fields): Promise<Outcome> {
    const { panel, id, guard } = target;
    const { address, schema } = panel;
    if (id !== undefined) return this.#post(target, editPageOf(panel), fields, 'update');
    const page = address.formPage ?? PANEL_HTTP.insertPage;
    const blanks = formFields(panel).filter(({ type }) => type === 'html' || type === 'color' || type === 'number');
    const filled = { ...Object.fromEntries(blanks.map(({ name }) => [name, ''])), ...fields };
    if (schema.formMode !== CREATE_THEN_EDIT) return this.#post(target, page, filled, 'insert');

    const { ghost } = await this.#ghosts.open(await this.#tableOf(panel), {
      address,
      page,
      effect: 'write',
      header: 'AI-Form-Discovery',
      guard,
    });
    if (!ghost) return this.#post(target, page, filled, 'insert');
    ghost.keep();
    const outcome = await this.#post({ panel, id: ghost.id, guard: undefined }, ghost.page, filled, CREATE_THEN_EDIT);
    // A removal that fails stays noted, and is made up for later.
    if (outcome.state === 'refused' || outcome.state === 'not_sent') await ghost.remove().catch(() => undefined);
    if (outcome.state === 'errored') await ghost.removeIfBlank().catch(() => undefined);
    return outcome;
  }

  async press({ panel, id, guard }: Target, action: string): Promise<Outcome> {
    const page = editPageOf(panel);
    const buttons = readButtons(await this.#discover(panel.address, page, id));
    const button = buttons.find(({ title }) => title.toLowerCase() === action.toLowerCase());
    if (!button) {
      const titles = buttons.map(({ title }) => title);
      const message = `Record ${id} has no button "${action}" in its present state. It has: ${titles.join(', ') || 'none'}.`;
      throw new Problem('refused_by_site', message, { reason: message, available_actions: titles });
    }
    if (!button.run) throw wrongGuess('form_shape', `the button "${button.title}" names no function`);
    return act(this.#http, {
      address: panel.address,
      page,
      id,
      guard,
      form: { [PANEL_HTTP.buttonParameter]: button.run },
    });
  }

  async #tableOf(panel: Panel): Promise<Table> {
    const table = await findMainTable(this.#sql, panel.address, notesOf(panel).statedTable);
    if (!table) throw wrongGuess('record_table', `none was found for "${panel.address.panel}"`);
    return table;
  }

  async #learnFrom(address: PanelAddress, page: string): Promise<Learnt | undefined> {
    const form = await this.#discover(address, page);
    return form && { form, edit_page: page, form_mode: 'insert' };
  }

  async #discover(address: PanelAddress, page: string, id?: RecordId): Promise<JsonObject | undefined> {
    return discovered(await this.#http.send({ address, page, id, effect: 'read', header: 'AI-Form-Discovery' }));
  }

  async #post(
    { panel, id, guard }: Target<RecordId | undefined>,
    page: string,
    fields: Fields,
    mode: string,
  ): Promise<Outcome> {
    const form = { ...fields };
    for (const { name, type } of formFields(panel))
      if (type === 'gallery' && name in form) form[name] = PANEL_HTTP.gallery(form[name]);
    try {
      const reply = await this.#http.send({
        address: panel.address,
        page,
        id,
        effect: 'write',
        header: 'AI-Form-Insert',
        form,
        guard,
      });
      const savedId = toId(reply.headers['ai-new-id']);
      if (savedId) return { state: 'done', id: savedId, mode };
      return failureIn(reply, requiredButEmpty(panel, fields)) ?? brokenOff('the panel did not confirm the save');
    } catch (error) {
      return failedWrite(error);
    }
  }
}

function learntIn(panel: Panel): Learnt | undefined {
  const { native, formMode } = panel.schema;
  return isObject(native?.form) && formMode
    ? { form: native.form, form_mode: formMode, edit_page: editPageOf(panel) }
    : undefined;
}

function requiredButEmpty(panel: Panel, posted: Fields): string[] {
  const isEmpty = (name: string): boolean => !asText(posted[name] ?? posted[`${name}_sid`]).trim();
  return formFields(panel).flatMap(({ name, required }) => (required && isEmpty(name) ? name : []));
}

function editPageOf(panel: Panel): string {
  return notesOf(panel).editPage ?? PANEL_HTTP.insertPage;
}
