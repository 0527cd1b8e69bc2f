import { z } from 'zod';
import type { Panel, RecordId } from '../../sites/contract/panel.ts';
import { fieldsOf } from '../../sites/contract/values.ts';
import type { Connection } from '../../sites/registry/connection.ts';
import { id, procedure } from '../trpc.ts';

interface Choice {
  value: RecordId;
  label: string;
}

async function recordsNamed(connection: Connection, panel: Panel, text: string): Promise<Choice[]> {
  const query = { pageNumber: 1, search: text || undefined, filters: {}, withActions: false };
  const { rows } = await connection.use((site) => site.listRows(panel, query));
  const ids = rows.map((row) => row.id);
  const records = await connection.read(panel, ids);
  return [...records.values()].map((record) => ({ value: record.id, label: record.title }));
}

/** What a field of a change may hold: all of its options, or a page of the records that the text finds. */
export const choices = procedure
  .input(z.object({ change: id, name: z.string(), text: z.string().trim().max(200) }))
  .query(async ({ ctx: { core }, input }): Promise<Choice[]> => {
    const { siteId, plan } = core.writes.stored.change(input.change);
    if (!('address' in plan.operation)) return [];
    const connection = core.sites.get(siteId);
    const { schema } = await connection.open(plan.operation.address);
    const { options, knownNames, references, multiple } = fieldsOf(schema).get(input.name) ?? {};
    if (options || !references) return options ?? knownNames ?? [];
    const named = await recordsNamed(connection, await connection.open({ panel: references }), input.text);
    const mayBeNone = !multiple && references === plan.operation.address.panel;
    return mayBeNone ? [{ value: 0, label: '' }, ...named] : named;
  });
