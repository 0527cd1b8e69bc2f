import { unlessRefused } from '../../common/problem.ts';
import { quoteName } from '../quoting.ts';
import type { Relation, SqlSource } from '../sources/sql-source.ts';

/** What a table holds of a shop's customers: all through it, or in one column. */
export type CustomerData = { column?: string };

export type JudgedRelation = Relation & { customerData?: CustomerData };

/** WordPress's own tables in which WooCommerce keeps orders, known by their columns under any name. */
const PLACES: (CustomerData & { columns: string[]; rows: string })[] = [
  // A coupon lists who used it, wherever the orders are kept.
  {
    columns: ['post_id', 'meta_key'],
    rows: "meta_key IN ('_order_key', '_customer_user', '_billing_email', '_used_by')",
  },
  // Notes stay among the comments even where orders have tables of their own.
  { columns: ['comment_type', 'comment_content'], rows: "comment_type = 'order_note'" },
  // An order's excerpt is what the customer wrote at the checkout.
  {
    columns: ['post_type', 'post_excerpt'],
    rows: "post_type IN ('shop_order', 'shop_order_refund', 'shop_subscription')",
    column: 'post_excerpt',
  },
];

/** No name tells that these tables hold orders, so their rows are asked. One that gives no answer is taken to. */
export async function withCustomerData(source: SqlSource, relation: Relation): Promise<JudgedRelation> {
  const names = new Set(relation.columns.map(({ name }) => name.toLowerCase()));
  const place = relation.kind === 'table' && PLACES.find(({ columns }) => columns.every((name) => names.has(name)));
  if (!place) return relation;
  const found = await source
    .select(`SELECT 1 AS found FROM ${quoteName(relation.name)} WHERE ${place.rows} LIMIT 1`)
    .catch(unlessRefused);
  return found?.length === 0 ? relation : { ...relation, customerData: { column: place.column } };
}
