import { decodeHTML } from 'entities/decode';
import { asText, pick } from '../../common/json.ts';
import { Problem } from '../../common/problem.ts';
import type { Caution, Forecast, RecordOperation, RecordRequest } from '../../sites/contract/operation.ts';
import type { Fields, GalleryEdit, Panel, SiteRecord } from '../../sites/contract/panel.ts';
import type { Site } from '../../sites/contract/site.ts';
import { editedGallery, fieldFor, fieldsOf, sameValue, writableNames } from '../../sites/contract/values.ts';
import type { TextSpan } from '../../text/spans.ts';
import type { PlannedChange, ShownField } from '../model/change.ts';
import { idsIn } from '../model/placeholders.ts';

const GUARDED_LENGTH = 2000;
const MAX_TITLE_LENGTH = 300;

export interface RecordDraft {
  panel: Panel;
  operation: RecordOperation;
  record?: SiteRecord;
  origin?: RecordRequest['origin'];
  spans?: Record<string, TextSpan[]>;
  listEdits?: PlannedChange['listEdits'];
  /** The record is yet to be inserted or read, so a field with no reading may still get one. */
  unseen?: boolean;
}

function plannedValues(panel: Panel, { operation, effects }: Forecast, record: SiteRecord | undefined): Fields {
  const after: Fields = { ...effects, ...('fields' in operation ? operation.fields : {}) };
  for (const [name, value] of Object.entries(after)) {
    if (fieldsOf(panel.schema).get(name)?.type !== 'gallery') continue;
    const isKnown = !record || name in record.values;
    if (isKnown) after[name] = editedGallery(record?.values[name], value as GalleryEdit);
  }
  return after;
}

/** The values that the forecast should leave on the record. Nobody can say what the site puts in a field that is unset. */
export function expectedValues(panel: Panel, forecast: Forecast, record: SiteRecord | undefined): Fields {
  const planned = Object.entries(plannedValues(panel, forecast, record));
  const fields = fieldsOf(panel.schema);
  return Object.fromEntries(planned.filter(([name, value]) => value !== null || !fields.get(name)?.siteManaged));
}

export function shownFields(panel: Panel, ...valueSets: Fields[]): Record<string, ShownField> {
  const shown: Record<string, ShownField> = {};
  for (const [name, { label, type, role, multiple, siteManaged, knownNames, options = knownNames }] of fieldsOf(
    panel.schema,
  )) {
    if (!valueSets.some((values) => name in values)) continue;
    const used = options && new Set(valueSets.flatMap((values) => idsIn(values[name]).map(String)));
    const names = options
      ?.filter((option) => used?.has(String(option.value)))
      .map((option) => [option.value, option.label]);
    shown[name] = {
      label,
      type,
      role,
      multiple,
      siteManaged,
      names: names && (Object.fromEntries(names) as Record<string, string>),
    };
  }
  return shown;
}

/** A plan made anew, with what only the site could tell the earlier one. */
export function keepNames(plan: PlannedChange, earlier: PlannedChange): PlannedChange {
  for (const [name, shown] of Object.entries(plan.shown)) {
    const { names } = earlier.shown[name] ?? {};
    if (names) shown.names = { ...names, ...shown.names };
  }
  return {
    ...plan,
    panelTitle: earlier.panelTitle,
    placeholder: earlier.placeholder,
    isCompanion: earlier.isCompanion,
  };
}

/** The fields that cautions name, as a set of values: a reviewer needs their labels too. */
export function namedIn(cautions: Caution[]): Fields {
  return Object.fromEntries(cautions.flatMap(({ fields = [] }) => fields.map((name) => [name, null])));
}

function shrunkFields(before: Fields, after: Fields): string[] {
  return Object.keys(after).filter((name) => {
    const [from, to] = [before[name], after[name] ?? ''];
    return (
      typeof from === 'string' && typeof to === 'string' && from.length > GUARDED_LENGTH && to.length < from.length / 2
    );
  });
}

export function shrinkCautions(before: Fields, after: Fields): Caution[] {
  const fields = shrunkFields(before, after);
  return fields.length > 0
    ? [{ code: 'shrinks', message: `More than half of ${fields.join(', ')} is removed.`, fields }]
    : [];
}

/** A new record goes by the first line of words that it is given. */
export function titleOf(panel: Panel, after: Fields, record?: SiteRecord): string {
  const line = fieldsOf(panel.schema)
    .values()
    .find(
      ({ name, type, role }) => type === 'text' && (role === 'prose' || role === 'document') && asText(after[name]),
    );
  const given = line ? asText(after[line.name]) : '';
  const read = line?.role === 'document' ? decodeHTML(given.replace(/<\/?[a-z][^<>]*>/gi, '')) : given;
  const title = record?.title || read || panel.address.panel;
  return title.slice(0, MAX_TITLE_LENGTH).toWellFormed();
}

function deletionCautions({ panel, record }: RecordDraft, forecast: Forecast, unread: string[]): Caution[] {
  if (forecast.toTrash) return [];
  // Columns that no form writes, such as the date of creation.
  const sitesOwn = Object.keys(record?.cells ?? {}).filter((name) => !fieldsOf(panel.schema).has(name));
  const notExact = [...unread, ...sitesOwn];
  const newId: Caution = {
    code: 'new_id_on_undo',
    message: 'There is no trash: undo makes the record again, with a new id, and links to it stay broken.',
  };
  if (notExact.length === 0) return [newId];
  return [
    newId,
    { code: 'partly_undoable', message: `Undo cannot bring back: ${notExact.join(', ')}.`, fields: notExact },
  ];
}

function readingCautions(
  draft: RecordDraft,
  forecast: Forecast,
  checked: string[],
  before: Fields,
  lossy: Fields,
): Caution[] {
  const { kind } = draft.operation;
  const notExact = draft.unseen ? [] : checked.filter((name) => !(name in before));
  const unchecked = notExact.filter((name) => !(name in lossy));
  const cautions: Caution[] = [];
  if (unchecked.length > 0) {
    const message = `This connection cannot read ${unchecked.join(', ')}, so a colleague's change there would go unnoticed.`;
    cautions.push({ code: 'unchecked', message, fields: unchecked });
  }
  if (kind === 'delete') cautions.push(...deletionCautions(draft, forecast, notExact));
  if (kind === 'update' && notExact.length > 0) {
    const code = notExact.length === checked.length ? 'not_undoable' : 'partly_undoable';
    cautions.push({
      code,
      message: `The stored ${notExact.join(', ')} cannot be read exactly, so undo cannot restore it.`,
      fields: notExact,
    });
  }
  if (kind === 'action' && !forecast.effects) {
    const message = 'Undo restores the fields that can be read, but nothing else that this button does.';
    cautions.push(
      Object.keys(before).length > 0 || draft.unseen
        ? { code: 'partly_undoable', message }
        : { code: 'not_undoable', message: 'This connection cannot read the record, so the button cannot be undone.' },
    );
  }
  return cautions;
}

/** The link of a file's own record leads to the file. */
function hasPage({ schema }: Panel, record: SiteRecord | undefined): boolean {
  return schema.pageFields !== undefined || (record?.link !== undefined && !fieldFor(schema, 'alt_text'));
}

/** Turns an operation on a record into a planned change. It makes no request, so it also works offline. */
export function planRecordChange(site: Site, draft: RecordDraft): PlannedChange {
  const { panel, record, spans, listEdits } = draft;
  const forecast = site.forecast(draft);
  const fields = fieldsOf(panel.schema);
  const after = plannedValues(panel, forecast, record);
  const written = Object.keys(after);
  const publishes = written.some(
    (name) => fields.get(name)?.publishes && !sameValue(record?.values[name], after[name]),
  );
  const { kind } = draft.operation;
  const wholeForm = kind === 'action' || kind === 'delete' || (kind === 'update' && publishes);
  const checked = record ? (wholeForm ? writableNames(panel.schema) : written) : [];
  const before = pick(record?.values ?? {}, checked);
  const lossyBefore = pick(
    record?.cells ?? {},
    checked.filter((name) => !(name in before)),
  );
  const cautions = [...forecast.cautions, ...readingCautions(draft, forecast, checked, before, lossyBefore)];

  let { operation } = forecast;
  if (operation.kind === 'update' && draft.operation.kind === 'update') {
    const shrunk = shrunkFields(before, after);
    if (shrunk.length > 0 && !draft.operation.allowShrink) {
      throw new Problem(
        'would_shrink',
        `Nothing was saved: ${shrunk.join(', ')} would lose more than half of its text. To change a part, use edit_text; if the cut is meant, pass allow_shrink: true.`,
        { fields: shrunk },
      );
    }
    cautions.push(...shrinkCautions(before, after));
    operation = { ...operation, allowShrink: draft.operation.allowShrink || written.every((name) => name in before) };
  }

  const named = Object.fromEntries(checked.map((name) => [name, null]));
  const shown = shownFields(panel, before, lossyBefore, after, namedIn(cautions), named);
  return {
    operation,
    title: titleOf(panel, after, record),
    link: record?.link,
    hasPage: hasPage(panel, record) || undefined,
    before,
    lossyBefore,
    after,
    spans,
    listEdits,
    wholeForm,
    inTrash: record?.trashed,
    unset: record?.unset,
    shown,
    searchResult: forecast.searchResult,
    cautions,
  };
}
