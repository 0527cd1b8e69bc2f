import { canonicalJson, type Json } from '../../common/json.ts';
import { Problem } from '../../common/problem.ts';
import type { DriverNotes } from '../contract/driver.ts';
import type { Panel, PanelAddress, PanelSchema, PanelSummary } from '../contract/panel.ts';
import type { Gateway } from './gateway.ts';
import { Memo } from './memo.ts';
import { findRecordTable } from './records/record-table.ts';
import { readSchema } from './schema.ts';

const NOTE = 'described_panels';

function fieldNames(schema: PanelSchema): string[] {
  return schema.form?.fields.map((field) => field.name) ?? [];
}

/** Describes panels, and remembers their outline: the search for a file's uses and the check may not describe any anew. */
export class KnownPanels {
  readonly #gateway: Gateway;
  readonly #notes: DriverNotes;
  readonly #forms = new Memo<string[]>();
  readonly #list = new Memo<PanelSummary[]>();

  constructor(gateway: Gateway, notes: DriverNotes) {
    this.#gateway = gateway;
    this.#notes = notes;
  }

  list(): Promise<PanelSummary[]> {
    this.#list.clear();
    return this.#list.get('', () => this.#gateway.listPanels());
  }

  async names(): Promise<string[]> {
    return (await this.#list.get('', () => this.#gateway.listPanels())).map(({ name }) => name);
  }

  async describe(address: PanelAddress, mayProbe: boolean): Promise<PanelSchema> {
    const schema = readSchema(address, await this.#gateway.describe(address, mayProbe), await this.names());
    this.#forms.set(canonicalJson(address), fieldNames(schema));
    this.#gateway.sql.forgetTables();
    const source = schema.table ? await findRecordTable(this.#gateway.sql, { address, schema }) : undefined;
    const columnTypes = Object.fromEntries(source?.stored.map(({ field, column }) => [field.name, column.type]) ?? []);
    schema.driverNotes = { ...schema.driverNotes, columnTypes };

    if (schema.table && schema.form && !address.page && !address.formPage && !address.params) {
      const fields = schema.form.fields.map(({ options: _options, ...field }) => field);
      const outline = { address, schema: { ...schema, native: undefined, form: { ...schema.form, fields } } };
      const others = this.described().filter((panel) => panel.address.panel !== address.panel);
      this.#notes.set(NOTE, [...others, outline] as unknown as Json);
    }
    return schema;
  }

  /** A field that the form has gained since its schema was cached would be neither read nor sent again. */
  async requireSameForm(panel: Panel): Promise<void> {
    const present = await this.#forms.get(canonicalJson(panel.address), async () =>
      fieldNames(readSchema(panel.address, await this.#gateway.describe(panel.address, true), [])),
    );
    const added = present.filter((name) => !fieldNames(panel.schema).includes(name));
    if (added.length === 0) return;
    const message = `The site's form has gained the fields ${added.join(', ')}, which this save could have emptied, so nothing was sent. Ask for the change again.`;
    throw new Problem('form_changed', message, { fields: added });
  }

  described(): Panel[] {
    return (this.#notes.get(NOTE) as Panel[] | undefined) ?? [];
  }
}
