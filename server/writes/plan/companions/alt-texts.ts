import { asText, type JsonObject } from '../../../common/json.ts';
import { isRefusal, SiteUnavailable } from '../../../common/problem.ts';
import type { Mirrors } from '../../../mirror/mirrors.ts';
import { isCopyOf, placeOf } from '../../../mirror/references/addresses.ts';
import { withinACall } from '../../../mirror/references/uses.ts';
import type { FileUse, MediaItem } from '../../../sites/contract/media-store.ts';
import { fieldFor, fieldsOf } from '../../../sites/contract/values.ts';
import type { Connection } from '../../../sites/registry/connection.ts';
import { recordKey } from '../../../sites/registry/record-copies.ts';
import { altTextSpans } from '../../../text/documents/pictures.ts';
import type { Planner } from '../planner.ts';

const MOST_NAMED = 10;

type Described = { item: MediaItem; alt: string };

/** By file id, the alt texts that the write gives. */
async function altTextsIn(connection: Connection, planner: Planner): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  for (const { operation, after } of planner.drafts.map(({ plan }) => plan)) {
    if (operation.kind !== 'update') continue;
    const alt = asText(after[fieldFor((await connection.open(operation.address)).schema, 'alt_text') ?? '']).trim();
    if (alt) texts.set(String(operation.id), alt);
  }
  return texts;
}

/** Answers whether the record showed any of the pictures with no alt text. */
async function describeIn(
  connection: Connection,
  planner: Planner,
  uses: FileUse[],
  pictures: Described[],
): Promise<boolean> {
  const panel = await connection.open({ panel: uses[0]!.panel });
  const { record } = await planner.view(panel, uses[0]!.id);
  const altOf = (address: string): string | undefined =>
    pictures.find(({ item }) => isCopyOf(placeOf(item.url ?? '')?.path ?? '', placeOf(address)?.path ?? '/'))?.alt;
  const edited = [...new Set(uses.map(({ field }) => field))]
    .map((name) => [name, altTextSpans(asText(record.values[name]), altOf)] as const)
    .filter(([, spans]) => spans.length > 0);
  if (edited.length > 0) await planner.update(panel.address, record.id, {}, { spans: Object.fromEntries(edited) });
  return edited.length > 0;
}

/** A text holds its own copy of a picture's alt text, made when the picture was put in. This fills those that are empty. */
export async function planAltTexts(mirrors: Mirrors, connection: Connection, planner: Planner): Promise<JsonObject> {
  const texts = await altTextsIn(connection, planner);
  if (texts.size === 0) return {};
  const found = await mirrors.ask(
    connection.id,
    { signal: withinACall() },
    async ({ files, references, records }, coverage) => {
      const unknown = [...texts.keys()].filter((id) => !files.get(Number(id)));
      const read = await connection
        .use((site) => site.media.read(unknown.map(Number)))
        .catch((error: unknown) => {
          if (error instanceof SiteUnavailable) return [];
          throw error;
        });
      const items = [...read, ...[...texts.keys()].flatMap((id) => files.get(Number(id)) ?? [])];
      const panels = new Map(records.panels().map((panel) => [panel.address.panel, panel]));
      const isInMarkup = ({ panel, field, possible }: FileUse): boolean =>
        !possible && panels.has(panel) && fieldsOf(panels.get(panel)!.schema).get(field)?.type === 'html';
      const uses = items.flatMap((item) =>
        references
          .toFile(item)
          .filter(isInMarkup)
          .map((use) => ({ ...use, item })),
      );
      return { uses, panels, isWhole: coverage.isWhole };
    },
  );
  for (const [name, uses] of Map.groupBy(found.uses, ({ panel }) => panel))
    await planner.records.preload(
      found.panels.get(name)!,
      uses.map(({ id }) => id),
    );
  const [described, refused] = [[] as string[], [] as string[]];
  for (const uses of Map.groupBy(found.uses, ({ panel, id }) => recordKey(found.panels.get(panel)!, id)).values()) {
    const pictures = uses.map(({ item }) => ({ item, alt: texts.get(String(item.id))! }));
    try {
      if (await describeIn(connection, planner, uses, pictures)) described.push(uses[0]!.title);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      refused.push(`${uses[0]!.title}: ${error.message}`);
    }
  }
  return {
    alt_also_in:
      described.length > 0 ? { records: described.length, titles: described.slice(0, MOST_NAMED) } : undefined,
    alt_not_in: refused.length > 0 ? refused.slice(0, MOST_NAMED) : undefined,
    alt_note: found.isWhole ? undefined : 'Paneldesk has not read the whole site yet, so some posts may still lack it.',
  };
}
