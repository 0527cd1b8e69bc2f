import type { Database } from '../database/database.ts';
import type { Row } from '../database/engine.ts';
import type { Values } from '../php.ts';

export type Options = Record<string, string>;

export interface Field {
  name: string;
  title: string;
  type:
    | 'text'
    | 'textarea'
    | 'editor'
    | 'number'
    | 'color'
    | 'date'
    | 'checkbox'
    | 'select'
    | 'file'
    | 'gallery'
    | 'seo'
    | 'custom';
  required?: boolean;
  options?: Options;
  /** The table whose ids and titles are the options. */
  optionsFrom?: string;
  /** The parts of a compound field. */
  fields?: Field[];
  /** The table that holds a gallery's or a widget's items, where no column does. */
  relation?: string;
  /** The widget implements `mcp_skip_absent()`. */
  skipsAbsent?: boolean;
}

export interface Column {
  field: string;
  title: string;
  editable?: boolean;
  select_options?: Options;
  /** The stored value is markup, and goes into the cell as it is. */
  isHtml?: boolean;
}

export interface Button {
  title: string;
  func: string;
  shownFor(record: Row): boolean;
  sets: Row;
}

export interface Panel {
  name: string;
  title: string;
  developerOnly?: boolean;
  table?: { name: string; columns: Column[]; search: string[]; hasDelete: boolean };
  form?: { page: 'insert' | 'edit'; fields: Field[]; buttons: Button[] };
  /** Absent where records cannot be added. */
  create?: 'insert' | 'create_then_edit';
  /** Messages by field name. */
  validate?(db: Database, values: Row, id: number): Promise<Options>;
  beforeSave?(db: Database, values: Row): Promise<Row>;
  afterCreate?(db: Database, id: number): Promise<unknown>;
  /** The reason, where a record must stay. */
  refuseDelete?(db: Database, id: number): Promise<string | undefined>;
}

export interface PanelRequest {
  panel: string;
  page: string;
  /** 0 for none. */
  id: number;
  method: string;
  /** Which of the `AI-` headers came with it. */
  purpose?: 'Table-Discovery' | 'Form-Discovery' | 'Form-Insert';
  params: Values;
}

export interface PanelReply {
  status: number;
  headers: Record<string, string>;
  /** A string is HTML. */
  body: Values | string;
}

export function reply(body: PanelReply['body'], headers: PanelReply['headers'] = {}): PanelReply {
  return { status: 200, headers, body };
}

export function refusal(status: number, error: string): PanelReply {
  return { status, headers: { 'AI-Error': encodeURIComponent(error) }, body: { error } };
}

export function redirect(location: string): PanelReply {
  return { status: 302, headers: { Location: location }, body: '' };
}

/** The fields as they are posted: each part of a compound one stands alone. */
export function inputsOf(panel: Panel): Field[] {
  return panel.form?.fields.flatMap((field) => field.fields ?? field) ?? [];
}
