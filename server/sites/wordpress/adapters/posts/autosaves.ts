import { asObject, asText } from '../../../../common/json.ts';
import type { Caution, RecordRequest } from '../../../contract/operation.ts';
import type { Panel, SiteRecord } from '../../../contract/panel.ts';
import { isNumericId } from '../../rest/by-id.ts';
import { readList } from '../../rest/paging.ts';
import { type RestApi, hasSiteCode } from '../../rest/rest-api.ts';
import { shapeOf } from '../../schema/shape.ts';

/** Each post costs a request, and the agent is waiting for its answer. */
const TIME_ALLOWED_MS = 5000;
const AUTOSAVED = ['title', 'content', 'excerpt'];

/** Someone has unsaved work on the post: saving it would overwrite ours, and ours hides theirs. */
async function cautionsOf(api: RestApi, panel: Panel, record: SiteRecord): Promise<Caution[]> {
  if (!isNumericId(record.id)) return [];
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

export async function autosaveCautions(api: RestApi, requests: RecordRequest[]): Promise<Caution[][]> {
  const endsAt = performance.now() + TIME_ALLOWED_MS;
  const found = new Map<RecordRequest, Caution[]>();
  const savedAt = ({ record }: RecordRequest): number =>
    Date.parse(`${asText(record?.driverNotes?.modified_gmt)}Z`) || 0;
  // Those saved last are the likeliest to be open in an editor.
  const waiting = requests.filter(({ record }) => record).sort((a, b) => savedAt(a) - savedAt(b));
  async function askNext(): Promise<void> {
    const request = waiting.pop();
    if (request) found.set(request, await cautionsOf(api, request.panel, request.record!));
  }
  async function lane(): Promise<void> {
    while (waiting.length > 0 && performance.now() < endsAt) await api.bulk.add(askNext, { priority: 1 });
  }
  await Promise.all(Array.from({ length: api.bulk.concurrency }, lane));
  return requests.map((request) => found.get(request) ?? []);
}
