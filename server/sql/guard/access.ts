import { Problem } from '../../common/problem.ts';
import type { Column, Relation } from '../sources/sql-source.ts';
import type { JudgedRelation } from './orders.ts';

/** The admin's decision on one table, or on one of its columns. */
export type Choice = { table: string; column?: string; closed: boolean };

export interface Access {
  closed: boolean;
  closedByDefault: boolean;
}

export interface TableAccess extends Access {
  name: string;
  kind: Relation['kind'];
  reason?: 'credentials' | 'customers' | 'linked' | 'admin' | 'reads_closed';
  columns: (Access & { name: string })[];
}

const CREDENTIAL_TABLE =
  /^wp_(\d+_)?(users|options)$|(^|_)(user|site)meta$|adminpanel_(\w+_)?(sessions|tokens)|safe_sql_log/i;
/** Unless it has titles, as a conference's sessions do. */
const LOGIN_TABLE = /(^|_)(sessions?|tokens?)$/i;
/** Columns that give away WordPress's options and user meta under any prefix, in backup copies too. */
const CREDENTIAL_TABLE_COLUMN = /^(option_value|umeta_id|session_(value|data|key))$/i;
/** WooCommerce's orders, and who placed them. */
const CUSTOMER_TABLE = /(^|_)(wc|woocommerce)_(orders?|customer|download(able)?)(_|$)/i;
const CREDENTIAL_WORD =
  /pass_?(wor)?d|passphrase|token(?!i)|secret(?!ar)|credential|(^|_)(pass|pwd|pw|salt|t?otp|jwt)(_|$)|(api|private|access|auth|activation|reset|consumer|encryption)_?key/;
const NUMERIC_CREDENTIAL = /(^|_)(password|passwd|pass|pwd|token|secret|otp)$/;
const NUMERIC_TYPE = /int|decimal|numeric|float|double/;
const FLAG_OR_TIME_TYPE = /^(tinyint|bit|bool|date|time|year|enum)/;
const TITLE_COLUMN = /(^|_)(title|headline)$/i;
const BODY_COLUMN = /(^|_)(content|body|text|html|summary|excerpt)$/i;

export function closed(message: string, table: string, column?: string): Problem {
  return new Problem('sql_closed', message, { table, column });
}

/** Servers match names without regard to case, and in places without regard to accents or trailing spaces. */
export function foldName(name: string): string {
  return name.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase().replaceAll('ß', 's').toUpperCase().trimEnd();
}

/** `password_changed_at`, `is_secret` and `tokens_used` hold none, as their types show. */
function holdsCredential({ name, type }: Column): boolean {
  if (FLAG_OR_TIME_TYPE.test(type)) return false;
  const words = name.replace(/(?<=[a-z])(?=[A-Z])|[\s-]|\d+/g, '_').toLowerCase();
  return (NUMERIC_TYPE.test(type) ? NUMERIC_CREDENTIAL : CREDENTIAL_WORD).test(words);
}

function defaultReason({ name, kind, columns, customerData }: JudgedRelation): TableAccess['reason'] {
  const has = (pattern: RegExp): boolean => columns.some((column) => pattern.test(column.name));
  if (CREDENTIAL_TABLE.test(name) || has(CREDENTIAL_TABLE_COLUMN)) return 'credentials';
  if (LOGIN_TABLE.test(name) && !has(TITLE_COLUMN)) return 'credentials';
  if (columns.some(holdsCredential) && !(has(TITLE_COLUMN) && has(BODY_COLUMN))) return 'credentials';
  if (CUSTOMER_TABLE.test(name) || (customerData && !customerData.column)) return 'customers';
  return kind === 'linked' ? 'linked' : undefined;
}

export function isAbout(choice: Choice, table: string, column?: string): boolean {
  return choice.table.toLowerCase() === table.toLowerCase() && choice.column?.toLowerCase() === column?.toLowerCase();
}

export function accessTo(relation: JudgedRelation, choices: Choice[]): TableAccess {
  const { name, kind } = relation;
  const decide = (closedByDefault: boolean, column?: string): Access => ({
    closed: choices.find((choice) => isAbout(choice, name, column))?.closed ?? closedByDefault,
    closedByDefault,
  });
  const isPrivate = (column: Column): boolean =>
    holdsCredential(column) || column.name.toLowerCase() === relation.customerData?.column;
  const anyClosed = relation.columns.some((column) => decide(isPrivate(column), column.name).closed);
  const columns = relation.columns.map((column) => ({
    name: column.name,
    // A generated column may be computed from a closed one.
    ...decide(isPrivate(column) || (column.generated && anyClosed), column.name),
  }));
  const reason = defaultReason(relation);
  const access = decide(reason !== undefined);
  return { name, kind, ...access, reason: access.closed ? (reason ?? 'admin') : undefined, columns };
}
