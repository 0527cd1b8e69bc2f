import { z } from 'zod';
import { asObject, isObject, type JsonObject } from '../../common/json.ts';
import { Problem } from '../../common/problem.ts';
import type { Fields, PanelAddress, RecordId } from '../../sites/contract/panel.ts';
import type { Connection } from '../../sites/registry/connection.ts';
import { editLayout, type Picture, storageIdOf } from '../../text/layouts/edits.ts';
import { looksLikeLayout, outlineOf, readLayout } from '../../text/layouts/elements.ts';
import { spansBetween } from '../../text/merging/merge-markup.ts';
import type { TextSpan } from '../../text/spans.ts';
import { requireForm } from '../../writes/model/panel-rules.ts';
import type { Planner } from '../../writes/plan/planner.ts';
import { flag, jsonObject, listOf, textOrNumber } from '../inputs.ts';

/** Each edit reads the layout anew. */
const MAX_EDITS = 50;
const HOW_TO_EDIT =
  'Visitors see this layout, and no other body text. To change it, give save_record its field as {"edits": [...]}. An edit has "element", and "remove": true, or any of: "set": {setting: text, address or a picture\'s storage_id}; "duplicate": true (the rest then applies to the copy); "before", "after" or "into": another element. Name the field in fields for its stored JSON.';

const elementId = textOrNumber(z.string().min(1).max(100));
const layoutEdits = z.strictObject({
  edits: listOf(
    z
      .array(
        z.strictObject({
          element: elementId,
          set: jsonObject.optional(),
          duplicate: flag.optional(),
          remove: flag.optional(),
          before: elementId.optional(),
          after: elementId.optional(),
          into: elementId.optional(),
        }),
      )
      .min(1)
      .max(MAX_EDITS),
  ),
});

/** The values with an outline in place of each page builder's layout, which is mostly styling. */
export function withOutlines(values: Fields): Fields {
  return Object.fromEntries(
    Object.entries(values).map(([name, value]) => {
      const elements = looksLikeLayout(value) && readLayout(value);
      return [name, elements ? { outline: outlineOf(elements), note: HOW_TO_EDIT } : value];
    }),
  );
}

async function picturesNamed(connection: Connection, edits: { set?: JsonObject }[]): Promise<Map<number, Picture>> {
  const ids = edits
    .flatMap(({ set }) => Object.values(set ?? {}).map(storageIdOf))
    .filter((id) => Number.isSafeInteger(id) && id > 0);
  const items = ids.length > 0 ? await connection.use((site) => site.media.read([...new Set(ids)])) : [];
  return new Map(
    items.flatMap(({ id, url, alt = '', mimeType }) =>
      url && mimeType?.startsWith('image/') ? [[Number(id), { id: Number(id), url, alt }]] : [],
    ),
  );
}

/** Takes the edits of layouts out of `given`, and answers what they change in the record's texts. */
export async function takeLayoutEdits(
  planner: Planner,
  connection: Connection,
  address: PanelAddress,
  id: RecordId,
  given: JsonObject,
): Promise<Record<string, TextSpan[]>> {
  const [panel] = await planner.withPanel(address, requireForm);
  const { values } = (await planner.view(panel, id)).record;
  const spans: Record<string, TextSpan[]> = {};
  for (const [name, value] of Object.entries(given)) {
    const source = values[name];
    if (!isObject(value) || !looksLikeLayout(source)) continue;
    const { data, error } = layoutEdits.safeParse(asObject(value));
    if (!data) throw new Problem('invalid_layout_edit', `Nothing was saved: ${z.prettifyError(error)} ${HOW_TO_EDIT}`);
    spans[name] = spansBetween(source, editLayout(source, data.edits, await picturesNamed(connection, data.edits)));
    delete given[name];
  }
  return spans;
}
