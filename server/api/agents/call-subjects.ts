import type { CallSubject } from '../../agents/activity.ts';
import { searchTerm } from '../../agents/text-search.ts';
import { Problem } from '../../common/problem.ts';
import type { Core } from '../../core.ts';
import type { PanelSchema } from '../../sites/contract/panel.ts';
import type { Connection } from '../../sites/registry/connection.ts';
import { toRecordId } from '../../writes/model/placeholders.ts';
import { writesMatching } from '../../writes/store/history/history-rows.ts';

interface NamedPanel {
  title: string;
  schema: PanelSchema;
  /** From the copy that is kept here. */
  titleOf(id: unknown): string | undefined;
}

/** Undefined for a panel that an agent made up, or that cannot be described now. */
export async function panelNamed(connection: Connection, name: unknown): Promise<NamedPanel | undefined> {
  try {
    const listed = (await connection.panels()).find((panel) => panel.name === name);
    if (!listed) return undefined;
    const panel = await connection.open({ panel: listed.name });
    const titleOf = (id: unknown): string | undefined =>
      typeof id === 'number' || typeof id === 'string'
        ? connection.copies.find(panel, toRecordId(id))?.record.title
        : undefined;
    return { title: listed.title, schema: panel.schema, titleOf };
  } catch (error) {
    if (error instanceof Problem) return undefined;
    throw error;
  }
}

/** The calls whose write, or else whose record, has the text in a title or a reason. */
export async function callsTitled(
  { store, sites }: Pick<Core, 'store' | 'sites'>,
  calls: CallSubject[],
  text: string,
): Promise<number[]> {
  const writes = new Set(
    writesMatching(
      store,
      calls.flatMap(({ writeId }) => writeId ?? []),
      text,
    ),
  );
  const found = calls.filter(({ writeId }) => writeId !== null && writes.has(writeId));
  const onRecords = calls.filter(({ writeId, recordId }) => writeId === null && recordId !== null);
  const term = searchTerm(text);
  for (const group of Map.groupBy(onRecords, ({ siteId, panel }) => JSON.stringify([siteId, panel])).values()) {
    const panel = await panelNamed(sites.get(group[0]!.siteId), group[0]!.panel);
    const byRecord = [...Map.groupBy(group, ({ recordId }) => recordId)];
    found.push(...byRecord.flatMap(([id, own]) => (searchTerm(panel?.titleOf(id) ?? '').includes(term) ? own : [])));
  }
  return found.map(({ id }) => id);
}
