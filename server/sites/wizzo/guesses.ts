import { Problem } from '../../common/problem.ts';
import type { Role } from '../../text/role.ts';
import type { MediaCaption } from '../contract/media-store.ts';
import type { FieldType } from '../contract/panel.ts';

// WIZZO's source is closed, and its pages name few JSON shapes or columns. Everything that they leave open is here,
// and in the table of docs/reference/wizzo.md. Each list holds plausible names, of which the first one present is used.

export const GUESSES = {
  tool_result: "The shape of a tool's answer",
  panel_list: 'The list of panels',
  table_shape: "The description of a panel's table",
  form_shape: "The description of a panel's form",
  row_list: "The rows of a panel's table",
  id_filter: 'Finding a row by its id',
  query_rows: 'The rows of a database query',
  record_table: "The database table behind a panel's records",
  media_list: 'The results of a media search',
  storage_table: 'The table of stored files',
  admin_table: 'The table of admins',
  session_table: 'The table of admin sessions',
  session_login: 'Logging in with a session row',
  token_table: 'The table of MCP tokens',
  log_table: "The site's log table",
  chat_table: 'The admin chat table',
} as const;

export type Guess = keyof typeof GUESSES;

export function wrongGuess(guess: Guess, detail: string): Problem {
  return new Problem(
    'wizzo_guess_failed',
    `This site differs from what Paneldesk expects of WIZZO. ${GUESSES[guess]}: ${detail}. Send this message to whoever supports Paneldesk for you.`,
    { guess, detail },
  );
}

export const KEYS = {
  panels: ['panels', 'rows', 'items', 'list'],
  panelName: ['name', 'panel', 'panel_name', 'controller', 'module', 'url', 'link'],
  label: ['title', 'label', 'caption', 'text', 'display_name', 'name'],
  databaseTable: ['db_table', 'table_name', 'tbl_name', 'table', 'tbl'],
  columns: ['columns', 'cols', 'fields'],
  fields: ['fields', 'inputs', 'elements'],
  parts: ['fields', 'sub_fields', 'subfields', 'children'],
  fieldName: ['field', 'name', 'key', 'db_field'],
  fieldType: ['type', 'field_type', 'input_type', 'class'],
  required: ['required', 'is_required', 'mandatory'],
  readOnly: ['readonly', 'read_only', 'disabled'],
  multiple: ['multiple', 'multi', 'is_multiple'],
  keptWhenAbsent: ['mcp_skip_absent', 'skip_absent'],
  options: ['select_options', 'options', 'choices'],
  optionValue: ['value', 'key', 'id'],
  buttons: ['actions', 'buttons'],
  buttonFunction: ['func', 'function', 'action'],
  rows: ['rows', 'lines', 'results', 'items', 'data'],
  wasCut: ['truncated', 'is_truncated', 'has_more'],
  rowCount: ['total_rows', 'total', 'row_count', 'count'],
  cells: ['cells', 'fields', 'values'],
  link: ['url', 'href', 'link'],
  savedId: ['id', 'new_id', 'record_id'],
  files: ['results', 'files', 'media', 'items', 'rows'],
  storageId: ['storage_id', 'sid', 'id'],
  claimed: ['claimed', 'claimed_ids', 'granted'],
  error: ['error', 'message', 'msg'],
  success: ['ok', 'success'],
} as const;

const TYPE_NAMES: [FieldType, string][] = [
  ['text', 'text textarea string input hidden email url link tel phone slug'],
  ['html', 'editor html wysiwyg richtext texteditor htmleditor tinymce ckeditor'],
  ['number', 'number int integer float decimal numeric'],
  ['boolean', 'checkbox bool boolean switch toggle'],
  ['date', 'date datetime time datepicker'],
  ['color', 'color colour colorpicker'],
  ['select', 'select radio dropdown enum'],
  ['file', 'file image upload video storage'],
  ['gallery', 'gallery'],
];

/** A type that is not known here is a widget, which gets the most careful treatment. */
export function fieldTypeOf(siteType: string): FieldType {
  return lookUp(TYPE_NAMES, siteType) ?? 'widget';
}

/** A hidden input, a number or a control of another kind may hold anything. */
const ROLE_NAMES: [Role, string][] = [
  ['prose', 'text string input'],
  ['document', 'textarea'],
  ['address', 'email url link tel phone'],
  ['identifier', 'slug'],
];

export function textRoleOf(siteType: string): Role | undefined {
  return lookUp(ROLE_NAMES, siteType);
}

function lookUp<Kind>(table: [Kind, string][], siteType: string): Kind | undefined {
  const name = siteType.toLowerCase().replaceAll(/^form_?(input|field)?|[^a-z]/g, '');
  return table.find(([, names]) => names.split(' ').includes(name))?.[0];
}

export const FIELD_NAMES = {
  title: ['title', 'name', 'subject', 'headline'],
  /** Typed as plain text, but read by a program. */
  identifier: /(^|_)(slug|alias|code|sku|key|class|template|type|status|lang|language)$/,
  address: /(^|_)(url|link|href|email|phone)$/,
  publishing: /^(is_)?(active|published|public|visible|status)$/,
  siteManaged: /^(slug|(date_)?(updated|modified)(_at)?)$/,
  /** Never read from the database: a form does not show them either. */
  secret: /(^|_)(password|passwd|pass|pwd|token|secret|api_?key)(_|$)/i,
};

/** `category_id` holds ids of the panel `categories`, where there is one. */
export function referencedPanels(field: string): string[] {
  const stem = /^(.+)_id$/.exec(field)?.[1];
  return stem ? [stem, `${stem}s`, `${stem}es`, stem.replace(/y$/, 'ies')] : [];
}

/** What a tool's error says of its inner request to the panel. */
export const INNER_REQUEST = {
  turnedAway: /HTTP 302\b/,
  mayStillRun: /HTTP (0|50[2-9])\b|curl|timed? ?out/i,
  crashed: /HTTP (2\d\d|50[01])\b|exception|fatal|AI-New-ID/i,
};

export const ID_COLUMN = 'id';

/** Without the site's prefix. A record's field is the column of the same name. */
export const TABLES = {
  panels: ['adminPanel_panels'],
  panelOptions: ['adminPanel_panels_options', 'adminPanel_options'],
  admins: ['adminPanel_admins', 'adminPanel_users', 'admins'],
  sessions: ['adminPanel_sessions'],
  tokens: ['adminPanel_mcp_tokens'],
  log: ['safe_sql_log'],
  chat: ['admin_chat'],
  storage: ['storage', 'storage_files'],
  gallery: (recordTable: string, field: string): string[] => [`${recordTable}_${field}`],
};

const CREATED = ['date_created', 'created_at', 'created', 'date', 'time'];
const ADMIN = ['admin_id', 'adminID', 'user_id', 'uid'];

export const COLUMNS = {
  admin: { name: ['uname', 'username', 'name'] },
  panelOption: { panel: ['panel_id', 'panelID', 'parent_id'] },
  session: {
    admin: ADMIN,
    token: ['token', 'session_token', 'session', 'session_id', 'hash'],
    expires: ['expires_at', 'expires', 'expire', 'expiry', 'valid_until', 'date_expires'],
    address: ['ip', 'ip_address'],
    created: CREATED,
  },
  token: { admin: ['admin_id'], name: ['name'], token: ['token'], expires: ['expires_at'], tools: ['allowed_tools'] },
  log: {
    admin: ['admin_name'],
    call: ['sql_query'],
    details: ['details'],
    address: ['ip', 'ip_address'],
    created: CREATED,
  },
  chat: { admin: [...ADMIN, 'from_id'], message: ['message', 'text', 'content'], created: CREATED },
  gallery: {
    record: ['item_id', 'record_id', 'parent_id', 'row_id', 'owner_id'],
    file: ['storage_id', 'sid', 'file_id', 'image_id'],
    position: ['ord', 'order', 'position', 'sort', 'sort_order'],
  },
  /** Also the keys of a media search's results, and the fields of a media panel. */
  file: {
    name: ['name', 'filename', 'file_name', 'original_name'],
    extension: ['ext', 'extension'],
    bytes: ['size', 'bytes', 'filesize'],
    description: ['description', 'descr'],
    tags: ['tags'],
    copyright: ['copyrights', 'copyright'],
    hidden: ['is_hidden', 'hidden'],
  },
} as const;

export const CAPTION_PARTS = ['description', 'tags', 'copyright'] as const satisfies (keyof MediaCaption)[];
export const MEDIA_PANELS = ['media', 'storage', 'files', 'media_library'];

/** How a panel is addressed over HTTP. Its parameters are named as the tools' arguments are, with PHP's brackets. */
export const PANEL_HTTP = {
  insertPage: 'insert',
  editPage: 'edit',
  /** Pages that a row may link to which only show its form. */
  formPages: ['edit', 'insert', 'update', 'form'],
  buttonParameter: 'form_action',
  headerValue: '1',
  /** A gallery's edit travels in the form, as JSON. */
  gallery: (edit: unknown): string => JSON.stringify(edit),
  loginAddress: '127.0.0.1',
};
