import { asText, type JsonObject } from '../../../common/json.ts';
import { Problem, unlessProblem } from '../../../common/problem.ts';
import type { MediaCaption, MediaItem } from '../../contract/media-store.ts';
import type { RecordId } from '../../contract/panel.ts';
import type { RestApi } from '../rest/rest-api.ts';
import { ITEM_FIELDS, MEDIA_ROUTE, toMediaItem } from './media-item.ts';

/** WordPress saves each size as it is made, so a try that dies may still have got further. */
const MAX_FRUITLESS_TRIES = 3;

function missingSizesOf({ missing_image_sizes: sizes }: JsonObject): string[] {
  return Object.values(sizes ?? []).map((size) => asText(size));
}

/** Does what WordPress leaves undone when PHP dies after storing a file, and answers the item as it then is. */
export async function finishUpload(api: RestApi, id: RecordId, { alt }: MediaCaption): Promise<MediaItem> {
  const route = `${MEDIA_ROUTE}/${Number(id)}`;
  const readAs = (context: string): Promise<JsonObject> =>
    api.get(route, { context, _fields: `${ITEM_FIELDS},missing_image_sizes` });
  const read = (): Promise<JsonObject> =>
    readAs('edit').catch((error: unknown) => {
      // A colleague's copy of the same file, which this login may see but not change.
      if (error instanceof Problem && error.code === 'not_permitted') return readAs('view');
      throw error;
    });
  /** PHP may die again, so only a fresh read says what came of it. */
  const attempt = async (target: string, body: JsonObject): Promise<JsonObject> => {
    await api.writeJson(target, { _fields: 'id' }, body).catch(unlessProblem);
    return read();
  };
  let item = await read();
  if (alt && !item.alt_text) item = await attempt(route, { alt_text: alt });
  let missingSizes = missingSizesOf(item);
  for (let fruitless = 0; missingSizes.length > 0 && fruitless < MAX_FRUITLESS_TRIES;) {
    item = await attempt(`${route}/post-process`, { action: 'create-image-subsizes' });
    if (missingSizesOf(item).length >= missingSizes.length) fruitless++;
    missingSizes = missingSizesOf(item);
  }
  return { ...toMediaItem(item), ...(missingSizes.length > 0 && { missingSizes }) };
}
