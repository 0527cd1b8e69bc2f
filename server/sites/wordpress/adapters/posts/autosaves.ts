import { batches } from '../../../../common/pacing/batches.ts';
import { asList, asObject, asText, type JsonObject } from '../../../../common/json.ts';
import { unlessProblem, unlessRefused } from '../../../../common/problem.ts';
import type { Caution, RecordRequest } from '../../../contract/operation.ts';
import type { Panel, SiteRecord } from '../../../contract/panel.ts';
import { isNumericId } from '../../rest/by-id.ts';
import { readList } from '../../rest/paging.ts';
import { MAX_PER_PAGE, type RestApi, hasSiteCode } from '../../rest/rest-api.ts';
import { listOf, shapeOf } from '../../schema/shape.ts';

/** Each post costs a request, and the agent is waiting for its answer. */
const TIME_ALLOWED_MS = 4000;
/** So many are simply all asked about. */
const FEW = 25;
const AUTOSAVED = ['title', 'content', 'excerpt'];
const UNASKED: Caution = {
  code: 'autosave_unasked',
  message:
    "Not every post could be checked for a colleague's unsaved work in WordPress's editor. Saving such work would overwrite this change.",
};

/** Someone has unsaved work on the post: saving it would overwrite ours, and ours hides theirs. */
async function cautionsOf(api: RestApi, panel: Panel, record: SiteRecord): Promise<Caution[]> {
  const list = { route: `${shapeOf(panel).route}/${record.id}/autosaves`, paging: 'none' } as const;
  const query = { context: 'edit', _fields: ['modified', 'modified_gmt', ...AUTOSAVED].join() };
  const { items } = await readList(api, list, query).catch((error: unknown) => {
    if (hasSiteCode(error, 'rest_no_route', 'rest_post_invalid_parent', 'rest_cannot_read')) return { items: [] };
    throw error;
  });
  for (const autosave of items) {
    if (asText(autosave.modified_gmt) < asText(record.driverNotes?.modified_gmt)) continue;
    const fields = AUTOSAVED.filter(
      (name) => name in record.values && asObject(autosave[name]).raw !== record.values[name],
    );
    if (fields.length === 0) continue;
    const detail = asText(autosave.modified).replace('T', ' ');
    const message = `Someone has unsaved changes to this in WordPress's editor, from ${detail}. Ask them before applying.`;
    return [{ code: 'newer_autosave', message, fields, detail }];
  }
  return [];
}

/** An autosave is a revision, so the post with the newest one is the likeliest to be open in an editor. Zero for none. */
export function newestRevision({ _links }: JsonObject): number {
  return Number(asObject(asList(asObject(_links)['predecessor-version'])[0]).id ?? 0);
}

/** Takes the items in their order, as many as there is time for. One that fails is passed over, and an outage ends it. */
async function until<Item>(
  api: RestApi,
  endsAt: number,
  items: Item[],
  ask: (item: Item) => Promise<unknown>,
): Promise<void> {
  const waiting = items.toReversed();
  const askNext = async (): Promise<unknown> => waiting.length > 0 && ask(waiting.pop()!).catch(unlessRefused);
  async function lane(): Promise<void> {
    do await api.bulk.add(askNext, { priority: 1 });
    while (waiting.length > 0 && performance.now() < endsAt);
  }
  await Promise.all(Array.from({ length: api.bulk.concurrency }, () => lane().catch(unlessProblem)));
}

/**
 * A list tells of a hundred posts at once which were worked on last. Those that it had no time for come after them,
 * and those that it shows to have no autosave are left out.
 */
async function byNewestRevision(api: RestApi, endsAt: number, requests: RecordRequest[]): Promise<RecordRequest[]> {
  const revisions = new Map<string, number>();
  const unrevised = new Set<string>();
  const runs = [...Map.groupBy(requests, ({ panel }) => panel.schema).values()].flatMap((ofType) =>
    batches(ofType, MAX_PER_PAGE),
  );
  await until(api, endsAt, runs, async (run) => {
    const query = {
      context: 'edit',
      status: 'any',
      include: run.map(({ record }) => record!.id).join(),
      _fields: 'id,_links',
    };
    const { items } = await readList(api, listOf(shapeOf(run[0]!.panel)), query, { count: run.length });
    for (const item of items) revisions.set(asText(item.id), newestRevision(item));
    // Where revisions are switched off, a post shows none though it has an autosave.
    if (!items.some(newestRevision)) return;
    for (const item of items) if (!newestRevision(item)) unrevised.add(asText(item.id));
  });
  const rankOf = ({ record }: RecordRequest): number => revisions.get(String(record!.id)) ?? 0.5;
  return requests.filter(({ record }) => !unrevised.has(String(record!.id))).toSorted((a, b) => rankOf(b) - rankOf(a));
}

export async function autosaveCautions(api: RestApi, requests: RecordRequest[]): Promise<Caution[][]> {
  const startedAt = performance.now();
  const savedAt = ({ record }: RecordRequest): number =>
    Date.parse(`${asText(record?.driverNotes?.modified_gmt)}Z`) || 0;
  let likeliest = requests
    .filter(({ record }) => record && isNumericId(record.id))
    .sort((a, b) => savedAt(b) - savedAt(a));
  if (likeliest.length > FEW) likeliest = await byNewestRevision(api, startedAt + TIME_ALLOWED_MS / 2, likeliest);
  const found = new Map(likeliest.map((request) => [request, [UNASKED]]));
  await until(api, startedAt + TIME_ALLOWED_MS, likeliest, async (request) =>
    found.set(request, await cautionsOf(api, request.panel, request.record!)),
  );
  return requests.map((request) => found.get(request) ?? []);
}
