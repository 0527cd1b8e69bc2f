import { isRefusal } from '../../common/problem.ts';
import type { FileUse } from '../../sites/contract/media-store.ts';
import type { Panel, RecordId } from '../../sites/contract/panel.ts';
import { fieldsOf } from '../../sites/contract/values.ts';
import type { Connection } from '../../sites/registry/connection.ts';
import type { PlannedChange } from '../model/change.ts';

const MAX_PAGES = 25;
const NAMED_USES = 5;

async function usesIn(connection: Connection, panel: Panel, field: string, id: RecordId): Promise<FileUse[]> {
  const uses: FileUse[] = [];
  for (let pageNumber = 1; pageNumber <= MAX_PAGES; pageNumber++) {
    const query = { pageNumber, filters: { [field]: String(id) }, withActions: false };
    const { rows, paging, warning } = await connection.use((site) => site.listRows(panel, query));
    if (warning) break;
    for (const { id: user, cells } of rows) {
      const [title = user] = Object.values(cells).filter((cell) => typeof cell === 'string' && cell !== '');
      uses.push({ panel: panel.address.panel, id: user, field, title: String(title as RecordId) });
    }
    if (!paging.has_more) break;
  }
  return uses;
}

/** The records that would lose their category, menu or parent for good by this change, as far as the site's lists show. */
export async function usesOf(connection: Connection, panel: Panel, { operation }: PlannedChange): Promise<FileUse[]> {
  if (operation.kind !== 'delete' || Number(operation.id) < 0) return [];
  if (connection.site.forecast({ panel, operation }).toTrash) return [];
  const inPanel = async (other: Panel): Promise<FileUse[]> => {
    const { table } = other.schema;
    const filters = table?.filters ?? table?.columns.map((column) => column.name) ?? [];
    const fields = [...fieldsOf(other.schema).values()].filter(
      ({ name, references }) => references === panel.address.panel && filters.includes(name),
    );
    return (await Promise.all(fields.map(({ name }) => usesIn(connection, other, name, operation.id)))).flat();
  };
  const found = await Promise.all(
    (await connection.panels()).map(({ name }) =>
      connection
        .open({ panel: name })
        .then(inPanel)
        .catch((error: unknown) => {
          if (isRefusal(error)) return [];
          throw error;
        }),
    ),
  );
  return found.flat();
}

export function listed(uses: FileUse[]): string {
  const titles = uses.slice(0, NAMED_USES).map((use) => use.title);
  return titles.join(', ') + (uses.length > NAMED_USES ? ` +${uses.length - NAMED_USES}` : '');
}

/** Tells the reviewer of a deletion which records name the one that goes. */
export async function noteUses(connection: Connection, panel: Panel, plan: PlannedChange): Promise<PlannedChange> {
  const uses = await usesOf(connection, panel, plan);
  if (uses.length === 0) return plan;
  const detail = listed(uses);
  plan.cautions.unshift({ code: 'record_in_use', message: `Other records are filed under it: ${detail}.`, detail });
  return Object.assign(plan, { uses });
}
