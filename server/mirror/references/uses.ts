import { parse } from 'node:path';
import { gathering } from '../../common/pacing/gather.ts';
import { isRefusal, Problem } from '../../common/problem.ts';
import { SECOND } from '../../common/time.ts';
import type { FileUse, MediaItem } from '../../sites/contract/media-store.ts';
import type { Panel, RecordId } from '../../sites/contract/panel.ts';
import { fieldsOf } from '../../sites/contract/values.ts';
import type { Connection } from '../../sites/registry/connection.ts';
import type { Coverage } from '../coverage.ts';
import type { Mirror } from '../mirror.ts';
import type { Mirrors } from '../mirrors.ts';
import type { Mention } from './references.ts';

const FILES_AT_ONCE = 100;
const MAX_SEARCHED = 50;
/** No CMS shows everything, so nothing is ever known to be unused. */
const ALWAYS_UNSEEN = "the site's own templates and code";

/** `unseen` names, in words, where else it may be in use. It is never empty. */
export type Usage = { uses: FileUse[]; unseen: string[] };

export type NamedRecord = { panel: string; id: RecordId };

/** Ends the wait for a first sync while the answer can still say how far that has come. */
export const withinACall = (): AbortSignal => AbortSignal.timeout(40 * SECOND);

const askers = new WeakMap<Connection, (id: RecordId) => Promise<Usage>>();

/** What the site's settings and the likeliest unsaved drafts point at, for `References.toFile`. */
export async function unlistedMentions(connection: Connection, items: MediaItem[]): Promise<Mention[]> {
  const values = await connection.use((site) => site.media.unlistedValues(items));
  const { referencesIn } = await import('../records/extract.ts');
  return values.flatMap(({ value, role, ...place }) =>
    referencesIn(value, { name: place.field, role }).map((reference) => ({ ...reference, ...place })),
  );
}

/** Some sites tell a file's address only in their search. */
export async function withAddress(connection: Connection, item: MediaItem): Promise<MediaItem> {
  if (item.url) return item;
  const found = await connection.use((site) => site.media.search({ text: parse(item.name).name, limit: MAX_SEARCHED }));
  return { ...item, url: found.find(({ id }) => String(id) === String(item.id))?.url };
}

/** A panel that could be read before, and fails now, may hold a use that is new. */
function requireCurrent({ parts }: Coverage): void {
  const failing = parts.find(({ problem, isWhole }) => problem && isWhole);
  if (failing) throw Problem.from(failing.problem!);
}

function usesOfFiles(mirrors: Mirrors, siteId: number, ids: RecordId[]): Promise<Usage[]> {
  return mirrors.ask(siteId, { whole: true }, async ({ connection, references }, coverage) => {
    requireCurrent(coverage);
    const read = await connection.use((site) => site.media.read(ids));
    const items = await Promise.all(read.map((item) => withAddress(connection, item)));
    const others = items.length > 0 ? await unlistedMentions(connection, items) : [];
    const unseen = [...coverage.unseen, ...references.untold(), ALWAYS_UNSEEN];
    return ids.map((id) => {
      const item = items.find((one) => String(one.id) === String(id));
      return { uses: item ? references.toFile(item, others) : [], unseen };
    });
  });
}

/**
 * Waits for the whole sync, and throws where the site cannot be asked.
 * Files that are asked about together, as when an import is undone, share one look at the site.
 */
export async function usesOfFile(mirrors: Mirrors, siteId: number, id: RecordId, signal?: AbortSignal): Promise<Usage> {
  const mirror = mirrors.of(siteId);
  // Apart from the shared look, since each caller has its own patience.
  if (signal && !mirror.coverage({}).isWhole) await mirrors.ask(siteId, { whole: true, signal }, () => undefined);
  const look = (ids: RecordId[]): Promise<Usage[]> => usesOfFiles(mirrors, siteId, ids);
  if (!askers.has(mirror.connection)) askers.set(mirror.connection, gathering({ lanes: 1, size: FILES_AT_ONCE }, look));
  return askers.get(mirror.connection)!(id);
}

/**
 * Filing a record under another can leave no trace for the sync, and the reviewer must know of it before a deletion.
 * So the site's own lists, where they can be filtered so, name the records to read again.
 */
async function rereadFiled(
  { connection, records, references, syncs }: Mirror,
  { panel, id }: NamedRecord,
): Promise<void> {
  const known = new Set(references.toRecord(panel, id).map((use) => `${use.panel}#${use.id}`));
  const reread = async (other: Panel, field: string): Promise<void> => {
    const query = { pageNumber: 1, filters: { [field]: String(id) }, withActions: false };
    const { rows, warning } = await connection.use((site) => site.listRows(other, query));
    const ids = warning ? [] : rows.map((row) => row.id).filter((one) => !known.has(`${other.address.panel}#${one}`));
    await syncs.following(other)?.recheck(ids);
  };
  const asked = records.panels().flatMap((other) => {
    const { filters, columns = [] } = other.schema.table ?? {};
    return [...fieldsOf(other.schema).values()]
      .filter(
        ({ name, references: target }) =>
          target === panel && (filters ?? columns.map((column) => column.name)).includes(name),
      )
      .map(({ name }) => reread(other, name));
  });
  for (const ended of await Promise.allSettled(asked))
    if (ended.status === 'rejected' && !isRefusal(ended.reason)) throw ended.reason;
  await records.index.update();
}

/** The records that are filed under it, or link to it. */
export function usesOfRecord(
  mirrors: Mirrors,
  siteId: number,
  record: NamedRecord,
  signal?: AbortSignal,
): Promise<FileUse[]> {
  return mirrors.ask(siteId, { whole: true, signal }, async (mirror, coverage) => {
    requireCurrent(coverage);
    await rereadFiled(mirror, record);
    // Small ids recur in every panel, so an id that does not say whose it is proves too little.
    return mirror.references.toRecord(record.panel, record.id).filter(({ possible }) => !possible);
  });
}
