import { Problem } from '../../common/problem.ts';
import type { RecordOperation } from '../../sites/contract/operation.ts';
import type { Field, Panel, RecordId, SiteRecord } from '../../sites/contract/panel.ts';
import { fieldsOf } from '../../sites/contract/values.ts';
import type { Connection } from '../../sites/registry/connection.ts';
import { recordKey } from '../../sites/registry/record-copies.ts';
import type { WriteContext } from '../context.ts';
import type { PlannedChange } from '../model/change.ts';
import { idsIn, isPlaceholder } from '../model/placeholders.ts';
import { noteUses } from './record-uses.ts';

export interface RecordPlan {
  panel: Panel;
  plan: PlannedChange;
  /** The record as the site has it, if it is there yet. */
  stored?: SiteRecord;
}

interface Mention {
  plan: PlannedChange;
  field: Field;
  id: RecordId;
  isNew: boolean;
}

/** Titles by id, and whether an id that is not among them can be said not to exist. */
async function lookUp(
  connection: Connection,
  source: string,
  ids: RecordId[],
): Promise<{ titles: Map<string, string>; complete: boolean }> {
  try {
    if (source === '') {
      const items = await connection.use((site) => site.media.read(ids));
      return {
        titles: new Map(items.map((item) => [String(item.id), item.name])),
        complete: connection.capabilities?.exactReads === true,
      };
    }
    const panel = await connection.open({ panel: source });
    const records = await connection.read(panel, ids, []);
    return {
      titles: new Map([...records].map(([id, record]) => [id, record.title])),
      complete: panel.schema.form !== null,
    };
  } catch (error) {
    // A name is a help to the reviewer, and no reason to refuse the write.
    if (error instanceof Problem) return { titles: new Map(), complete: false };
    throw error;
  }
}

function giveName({ plan, field, id }: Mention, name: string): void {
  const shown = plan.shown[field.name];
  if (shown) (shown.names ??= {})[id] = name;
}

/** Puts names to the ids that the plans change, for review offline, and refuses new ids that name nothing. */
export async function nameIds(parts: WriteContext, connection: Connection, planned: RecordPlan[]): Promise<void> {
  const mentions: Mention[] = planned.flatMap(({ panel, plan }) =>
    [...fieldsOf(panel.schema).values()]
      .filter((field) => field.references || field.type === 'file' || field.type === 'gallery')
      .filter((field) => field.name in plan.after || plan.operation.kind === 'delete')
      .flatMap((field) => {
        const held = new Set(idsIn(plan.before[field.name]));
        return [...held.union(new Set(idsIn(plan.after[field.name])))]
          .filter((id) => id !== 0 && id !== '' && id !== '0' && !plan.shown[field.name]?.names?.[id])
          .map((id) => ({ plan, field, id, isNew: !held.has(id) }));
      }),
  );
  for (const mention of mentions) {
    const maker = isPlaceholder(mention.id) ? parts.writes.makerOf(mention.id) : undefined;
    if (maker) giveName(mention, maker.plan.title);
  }
  const onSite = mentions.filter(({ id }) => typeof id === 'string' || id > 0);
  const sources = Map.groupBy(onSite, ({ field }) =>
    field.type === 'file' || field.type === 'gallery' ? '' : (field.references ?? ''),
  );
  await Promise.all(
    [...sources].map(async ([source, group]) => {
      const { titles, complete } = await lookUp(connection, source, [...new Set(group.map(({ id }) => id))]);
      for (const mention of group) {
        const { field, id, isNew } = mention;
        const title = titles.get(String(id));
        if (title !== undefined) giveName(mention, title);
        else if (complete && !field.referencesOthers && isNew) {
          const advice = source === '' ? 'search_media' : `list_rows on "${source}"`;
          throw new Problem(
            'validation_failed',
            `Nothing was saved: "${field.name}" names ${id}, which does not exist. Take the id from ${advice}.`,
            {
              validation_errors: { [field.name]: `${id} does not exist` },
              required_but_empty: [],
              unknown_fields: [],
            },
          );
        }
      }
    }),
  );
}

/** A colleague may have joined since the panel's list of names was read. */
async function nameNewcomers(connection: Connection, planned: RecordPlan[]): Promise<void> {
  const unnamed = planned.flatMap(({ panel, plan }) =>
    [...fieldsOf(panel.schema).values()]
      .filter((field) => field.knownNames && field.name in plan.after)
      .flatMap((field) =>
        idsIn([plan.before[field.name] ?? null, plan.after[field.name] ?? null])
          .filter((id) => id !== 0 && !plan.shown[field.name]?.names?.[id])
          .map((id) => ({ panel, plan, field, id, isNew: false })),
      ),
  );
  for (const group of Map.groupBy(unnamed, ({ panel }) => panel.schema).values()) {
    const fresh = await connection.open(group[0]!.panel.address, { refresh: true }).catch((error: unknown) => {
      if (!(error instanceof Problem)) throw error;
    });
    for (const mention of group) {
      const names = fresh && fieldsOf(fresh.schema).get(mention.field.name)?.knownNames;
      const known = names?.find(({ value }) => value === mention.id);
      if (known) giveName(mention, known.label);
    }
  }
}

/** Found only after approval, a twin would take with it all that the agent went on to build on the new record. */
function isLastingTwin(parts: WriteContext, connection: Connection, panel: Panel, { code, extra }: Problem): boolean {
  if (code !== 'exists_already') return false;
  // A queued change may yet rename or delete the twin.
  return !parts.writes.reviews.hasUnsent(connection.id, recordKey(panel, extra?.id as RecordId));
}

/** The plans are of one panel. */
async function inspect(parts: WriteContext, connection: Connection, group: RecordPlan[]): Promise<void> {
  const requests = group.map(({ panel, plan, stored }) => ({
    panel,
    operation: plan.operation as RecordOperation,
    record: stored,
  }));
  const found = await connection.site.inspect(requests).catch((error: unknown) => {
    if (!(error instanceof Problem) || isLastingTwin(parts, connection, group[0]!.panel, error)) throw error;
  });
  for (const [index, { plan }] of group.entries()) plan.cautions.push(...(found?.[index] ?? []));
}

/** Adds to the plans what a reviewer needs beyond the values, while the site can still be asked. */
export async function annotate(
  parts: WriteContext,
  connection: Connection,
  planned: RecordPlan[],
  reviewed: boolean,
): Promise<void> {
  if (planned.length === 0) return;
  const titles = new Map((await connection.panels()).map((panel) => [panel.name, panel.title]));
  for (const { panel, plan } of planned) plan.panelTitle = titles.get(panel.address.panel);
  if (connection.health.state === 'offline') return;
  await Promise.all([
    nameIds(parts, connection, planned),
    nameNewcomers(connection, planned),
    ...Map.groupBy(reviewed ? planned : [], ({ panel }) => panel.schema)
      .values()
      .map((group) => inspect(parts, connection, group)),
    ...planned.map(({ panel, plan }) => noteUses(parts.mirrors, connection, panel, plan)),
  ]);
}
