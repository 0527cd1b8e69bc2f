import { z } from 'zod';
import { recordKey } from '../../sites/registry/record-copies.ts';
import { requireTable } from '../../writes/model/panel-rules.ts';
import {
  addressOf,
  count,
  flag,
  jsonObject,
  jsonOrText,
  listOf,
  panel,
  params,
  scalarText,
  subPage,
  textOrNumber,
  wordOf,
} from '../inputs.ts';
import { openPanel } from '../records/open-panel.ts';
import { defineTool } from '../tool.ts';
import { where } from './conditions.ts';
import { listingOf } from './listing.ts';

const QUEUED_INSERTS_SHOWN = 20;
const MAX_PER_PAGE = 500;

const filterValue = z.union([scalarText, z.array(scalarText).max(200)], {
  error: 'must be a value or [from, to], with "" for an open end',
});

export const listRows = defineTool({
  name: 'list_rows',
  description:
    'Lists a panel\'s records. q searches; pgnm is the page number; filters is {column: value or [from, to]}. Cells are for display: never write them back. fields gives exact values instead ([] for ids only). where tests any field: {"excerpt": {"empty": true}}, or contains, in, min, max, longer_than, shorter_than; a list of such objects means "or".',
  effect: 'read',
  input: z.strictObject({
    panel,
    pgnm: count(1, 10_000_000).optional(),
    per_page: count(1, MAX_PER_PAGE).optional(),
    q: textOrNumber(z.string().max(1000)).optional(),
    filters: jsonOrText(jsonObject.pipe(z.record(z.string(), filterValue.nullable()))).optional(),
    where: z
      .unknown()
      .pipe(where)
      .meta({ type: ['object', 'array'] })
      .optional(),
    fields: listOf(z.array(z.string()).max(100)).optional(),
    order_by: z.string().max(100).optional(),
    order_dir: wordOf(['asc', 'desc']),
    page: z
      .unknown()
      .refine((value) => !/^\d+$/.test(String(value)), 'names a sub-page; the page number is pgnm')
      .pipe(subPage)
      .meta({ type: 'string' })
      .optional(),
    with_actions: flag.optional(),
    params,
  }),
  async run(input, call) {
    const { connection, services, run } = call;
    const views = services.writes.views(connection, call);
    const filters = Object.fromEntries(
      Object.entries(input.filters ?? {}).flatMap(([name, value]) => (value === null ? [] : [[name, value]])),
    );
    views.ids.refuseIn(filters, 'filters');
    const opened = await openPanel(call, addressOf(input));
    requireTable(opened);
    const listing = await listingOf(call, opened, {
      pageNumber: input.pgnm ?? 1,
      perPage: input.per_page,
      search: input.q || undefined,
      filters,
      where: input.where ?? [],
      fields: input.fields,
      orderBy: input.order_by || undefined,
      orderDirection: input.order_dir,
      withActions: input.with_actions ?? false,
    });

    services.readings.noteAll(
      run,
      listing.rows.map(({ id, reading }) => [recordKey(opened, id), reading]),
    );
    const rows = listing.rows.map(({ id, shown, actions }) => {
      const pending = views.outstandingWrites(recordKey(opened, id));
      return Object.assign({ id }, shown, { id, actions, pending_writes: pending.length > 0 ? pending : undefined });
    });
    const queued = views
      .queuedInserts(opened, QUEUED_INSERTS_SHOWN)
      .map(({ plan, writeId }) => ({ id: plan.placeholder, title: plan.title, approval_id: writeId }));
    return {
      tblID: listing.tableId,
      paging: listing.paging,
      ...listing.notes,
      rows,
      queued_inserts: queued.length > 0 ? queued : undefined,
    };
  },
});
