import { asText, type JsonObject, pick } from '../../../common/json.ts';
import { isRefusal, SiteUnavailable } from '../../../common/problem.ts';
import type { Mirror } from '../../../mirror/mirror.ts';
import type { Mirrors } from '../../../mirror/mirrors.ts';
import { isCopyOf, placeOf } from '../../../mirror/references/addresses.ts';
import { withinACall } from '../../../mirror/references/uses.ts';
import type { FileUse, MediaItem } from '../../../sites/contract/media-store.ts';
import type { Operation } from '../../../sites/contract/operation.ts';
import type { Panel, RecordId } from '../../../sites/contract/panel.ts';
import { fieldFor, fieldsOf } from '../../../sites/contract/values.ts';
import type { Connection } from '../../../sites/registry/connection.ts';
import { recordKey } from '../../../sites/registry/record-copies.ts';
import { altTextSpans } from '../../../text/documents/pictures.ts';
import { applySpans, type TextSpan } from '../../../text/spans.ts';
import type { Change, Following, PlannedChange } from '../../model/change.ts';
import type { Planner } from '../planner.ts';

const MOST_NAMED = 10;

type Described = { item: MediaItem; alt: string };

function altTextIn({ schema }: Panel, { after }: PlannedChange): string {
  return asText(after[fieldFor(schema, 'alt_text') ?? '']).trim();
}

function shows(address: string, item: MediaItem): boolean {
  return isCopyOf(placeOf(item.url ?? '')?.path ?? '', placeOf(address)?.path ?? '/');
}

/** Those that the mirror lacks are read from the site and kept, for a correction that is made offline. */
async function filesNamed({ connection, files }: Mirror, ids: RecordId[]): Promise<MediaItem[]> {
  const unknown = ids.filter((id) => !files.get(id));
  try {
    if (unknown.length > 0) files.keep(await connection.use((site) => site.media.read(unknown)));
  } catch (error) {
    if (!(error instanceof SiteUnavailable)) throw error;
  }
  return ids.flatMap((id) => files.get(id) ?? []);
}

/** By file id, the alt texts that the write gives. */
async function altTextsIn(connection: Connection, planner: Planner): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  for (const { plan } of planner.drafts) {
    const { operation } = plan;
    if (operation.kind !== 'update') continue;
    const alt = altTextIn(await connection.open(operation.address), plan);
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
  const altOf = (address: string): string | undefined => pictures.find(({ item }) => shows(address, item))?.alt;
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
  const found = await mirrors.ask(connection.id, { signal: withinACall() }, async (mirror, coverage) => {
    const { references, records } = mirror;
    const items = await filesNamed(mirror, [...texts.keys()].map(Number));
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
  });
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

/** The plan with another alt text wherever it gives the picture one. With none, those places are left as they are. */
function withAltText(plan: PlannedChange, item: MediaItem, alt: string): PlannedChange {
  const [spans, after] = [{ ...plan.spans }, { ...plan.after }];
  for (const [name, own] of Object.entries(spans)) {
    const text = asText(plan.before[name]);
    const spansFor = (words: string): TextSpan[] =>
      altTextSpans(text, (address) => (shows(address, item) ? words : undefined));
    const places = spansFor('any');
    const others = own.filter(({ start, end }) => places.every((place) => end < place.start || start > place.end));
    spans[name] = [...others, ...spansFor(alt)].sort((a, b) => a.start - b.start);
    after[name] = applySpans(text, spans[name]);
  }
  const fields = pick(after, Object.keys(spans));
  return {
    ...plan,
    spans,
    after,
    operation: { ...(plan.operation as Extract<Operation, { kind: 'update' }>), fields },
  };
}

/** The texts that were to get a picture's alt text, with the one that a person has given it instead. */
export async function altTextsFollowing(
  mirror: Mirror,
  panel: Panel,
  [old, plan]: [PlannedChange, PlannedChange],
  companions: Change[],
): Promise<Following> {
  const alt = altTextIn(panel, plan);
  if (alt === altTextIn(panel, old)) return new Map();
  const [item] = await filesNamed(mirror, [(plan.operation as { id: RecordId }).id]);
  const texts = companions.filter(({ plan: { spans } }) => spans);
  return new Map(texts.map((change) => [change, item && withAltText(change.plan, item, alt)]));
}
