import { canonicalJson, type JsonObject } from '../../../common/json.ts';
import { Problem } from '../../../common/problem.ts';
import type { Panel, PanelAddress, PanelSchema, PanelSummary } from '../../contract/panel.ts';
import type { Gateway } from '../gateway.ts';
import { Memo } from '../memo.ts';
import { findRecordTable } from '../records/record-table.ts';
import { readSchema } from './schema.ts';

function fieldNames(schema: PanelSchema): string[] {
  return schema.form?.fields.map((field) => field.name) ?? [];
}

/** Describes panels, and notices a form that has changed since. */
export class KnownPanels {
  readonly #gateway: Gateway;
  readonly described: () => Panel[];
  readonly #forms = new Memo<string[]>();
  readonly #list = new Memo<PanelSummary[]>();

  constructor(gateway: Gateway, described: () => Panel[]) {
    this.#gateway = gateway;
    this.described = described;
  }

  list(): Promise<PanelSummary[]> {
    this.#list.clear();
    return this.#list.get('', () => this.#gateway.listPanels());
  }

  async names(): Promise<string[]> {
    return (await this.#list.get('', () => this.#gateway.listPanels())).map(({ name }) => name);
  }

  async describe(address: PanelAddress, mayProbe: boolean): Promise<PanelSchema> {
    const schema = readSchema(address, await this.#describeOnSite(address, mayProbe), await this.names());
    this.#forms.set(canonicalJson(address), fieldNames(schema));
    this.#gateway.sql.forgetTables();
    const source = schema.table ? await findRecordTable(this.#gateway.sql, { address, schema }) : undefined;
    const columnTypes = Object.fromEntries(source?.stored.map(({ field, column }) => [field.name, column.type]) ?? []);
    schema.driverNotes = { ...schema.driverNotes, columnTypes };

    return schema;
  }

  /** A field that the form has gained since its schema was cached would be neither read nor sent again. */
  async requireSameForm(panel: Panel): Promise<void> {
    const present = await this.#forms.get(canonicalJson(panel.address), async () =>
      fieldNames(readSchema(panel.address, await this.#gateway.describe(panel.address, true, panel.schema), [])),
    );
    const added = present.filter((name) => !fieldNames(panel.schema).includes(name));
    if (added.length === 0) return;
    const message = `The site's form has gained the fields ${added.join(', ')}, which this save could have emptied, so nothing was sent. Ask for the change again.`;
    throw new Problem('form_changed', message, { fields: added });
  }

  #describeOnSite(address: PanelAddress, mayProbe: boolean): Promise<JsonObject> {
    const earlier = this.described().find((panel) => canonicalJson(panel.address) === canonicalJson(address));
    return this.#gateway.describe(address, mayProbe, earlier?.schema);
  }
}
