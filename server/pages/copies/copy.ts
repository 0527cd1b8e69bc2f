import { asText } from '../../common/json.ts';
import type { Fields, PanelSchema, RecordId } from '../../sites/contract/panel.ts';
import type { Change } from '../../writes/model/change.ts';
import type { FetchedPage, Subject } from '../drawing/draw.ts';
import type { PageServices } from '../parts.ts';
import { pictureOf } from '../pictures.ts';

export type SavedFile = { hash: string; bytes: number; type: string };

/** All that drawing a change takes with the site down. */
export interface Copy {
  schema: PanelSchema;
  /** The record's, when the copy was saved. Absent for one that was not on the site. */
  values?: Fields;
  page: FetchedPage;
  /** The title of the record whose page it is, if that is another. */
  lender?: string;
  model?: FetchedPage;
  /** By address. Null for what could not be had. */
  files: Record<string, SavedFile | null>;
}

/** The changes to the same record that this one builds on, oldest first. */
function builtOn({ writes }: PageServices, change: Change): Change[] {
  const found = new Map<number, Change>([[change.id, change]]);
  for (const { id } of found.values())
    for (const need of writes.needsOf(id)) if (need.recordKey === change.recordKey) found.set(need.id, need);
  return [...found.values()].filter(({ id }) => id !== change.id).sort((a, b) => a.id - b.id);
}

/** The whole record on either side of the change. */
export function sidesOf(
  services: PageServices,
  change: Change,
  values: Fields | undefined,
): Pick<Subject, 'before' | 'after'> {
  const { operation, before, after } = change.plan;
  if (operation.kind === 'insert') return { after };
  const earlier = builtOn(services, change).reduce((sum, { plan }) => ({ ...sum, ...plan.after }), { ...values });
  return { before: { ...earlier, ...before }, after: { ...earlier, ...before, ...after } };
}

export function subjectOf(services: PageServices, change: Change, copy: Omit<Copy, 'files'>): Subject {
  const { siteId, plan } = change;
  const { records } = services.mirrors.of(siteId);
  return {
    ...copy,
    ...sidesOf(services, change, copy.values),
    site: services.sites.get(siteId).url,
    isBorrowed: copy.lender !== undefined,
    pictureOf: (id) => pictureOf(services, siteId, id),
    nameOf: ({ name, options, references = '' }, id) =>
      plan.shown[name]?.names?.[asText(id)] ??
      options?.find(({ value }) => String(value) === asText(id))?.label ??
      records.get(references, id as RecordId)?.record.title,
  };
}
