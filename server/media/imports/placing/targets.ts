import type { JsonObject } from '../../../common/json.ts';
import { Problem } from '../../../common/problem.ts';
import { unknownName } from '../../../common/input/suggest.ts';
import type { Field, FieldType, Panel, PanelSummary, RecordId, SiteRecord } from '../../../sites/contract/panel.ts';
import type { Access } from '../../../sites/contract/site.ts';
import type { Connection } from '../../../sites/registry/connection.ts';
import { requireForm } from '../../../writes/model/panel-rules.ts';
import { foldLoosely } from '../../../common/loose-fold.ts';

export type Target = { panel: Panel; field: Field };

/** The fields that can hold files; with `galleryOnly`, those that can hold many in order. */
export function fileFields(connection: Connection, panel: Panel, galleryOnly: boolean): Field[] {
  const many: FieldType[] = connection.site.media.textGalleries ? ['gallery', 'html'] : ['gallery'];
  const types = galleryOnly ? many : ['file', 'gallery'];
  return (requireForm(panel).form?.fields ?? []).filter((field) => types.includes(field.type) && !field.readOnly);
}

/** Those that are offered for a gallery, and taken where none is named. */
export function galleryFields(connection: Connection, panel: Panel): Field[] {
  return fileFields(connection, panel, true).filter(({ name, type }) => type === 'gallery' || name === 'content');
}

/** A text takes a gallery only as an article's body: not a comment's, a template's or a menu's. */
async function takesGallery(connection: Connection, name: string): Promise<boolean | 'maybe'> {
  try {
    const panel = await connection.open({ panel: name });
    const fields = panel.schema.form ? galleryFields(connection, panel) : [];
    return fields.some(({ type }) => type === 'gallery' || panel.schema.pageFields !== undefined);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return error.code === 'schema_not_cached' && 'maybe';
  }
}

/** Describing a panel can leave a trace on the site, so those never described are offered only for want of any other. */
export async function galleryPanels(connection: Connection): Promise<PanelSummary[]> {
  const panels = await connection.panels();
  const verdicts = await Promise.all(panels.map(({ name }) => takesGallery(connection, name)));
  const wanted = verdicts.includes(true) || 'maybe';
  return panels.filter((_, at) => verdicts[at] === wanted);
}

/** Where a field that publishes it says that it is not published. */
export function isDraft({ schema }: Panel, { values }: SiteRecord): boolean {
  const fields = schema.form?.fields.filter(({ publishes }) => publishes) ?? [];
  return fields.some(({ name }) =>
    /^(draft|pending|false|0)$/.test(JSON.stringify(values[name] ?? '').replaceAll('"', '')),
  );
}

/** A person types names as the admin shows them, so titles and labels count too. One likely field needs no name. */
export async function findTarget(
  connection: Connection,
  typed: { panel: string; field?: string },
  { galleryOnly = false, access = 'read' }: { galleryOnly?: boolean; access?: Access } = {},
): Promise<Target> {
  if (!typed.panel) {
    throw new Problem(
      'panel_not_named',
      'The sheet names a record but not its panel. Add a "Panel" column, or pick one for the whole sheet.',
    );
  }
  const wanted = foldLoosely(typed.panel);
  const known = (await connection.panels()).find(({ name, title }) => [name, title].map(foldLoosely).includes(wanted));
  const panel = await connection.open({ panel: known?.name ?? typed.panel }, { access });
  const fields = fileFields(connection, panel, galleryOnly);
  const names = fields.map(({ name }) => name);
  const named = foldLoosely(typed.field ?? '');
  const likely = galleryOnly ? galleryFields(connection, panel) : fields.filter(({ type }) => type === 'file');
  const [field, another] = named
    ? fields.filter(({ name, label, aliases = [] }) => [name, label, ...aliases].map(foldLoosely).includes(named))
    : likely.length > 0
      ? likely
      : fields;
  if (field && !another) return { panel, field };
  if (named) throw unknownName('field', typed.field ?? '', names, ` for files in "${typed.panel}"`);
  throw new Problem(
    'field_not_named',
    `Name the field of "${typed.panel}" that takes the files. Those that can: ${names.join(', ') || 'none'}.`,
    { panel: typed.panel, valid: names },
  );
}

/** Records by a part of their title, newest first. */
export async function recordsTitled(
  connection: Connection,
  panel: Panel,
  search: string,
): Promise<{ id: RecordId; title: string }[]> {
  const query = { pageNumber: 1, search: search || undefined, filters: {}, withActions: false };
  const { rows } = await connection.use((site) => site.listRows(panel, query));
  const records = await connection.read(
    panel,
    rows.map(({ id }) => id),
  );
  return rows.flatMap(({ id }) => {
    const record = records.get(String(id));
    return record && !record.trashed ? [{ id, title: record.title }] : [];
  });
}

export async function recordTitled(connection: Connection, panel: Panel, title: string): Promise<RecordId | undefined> {
  const found = (await recordsTitled(connection, panel, title)).filter(
    (record) => foldLoosely(record.title) === foldLoosely(title),
  );
  if (found.length < 2) return found[0]?.id;
  throw new Problem('several_galleries', `Several articles are titled "${title}". Pick the one that you mean.`, {
    title,
  });
}

/** The title of a record that is to be created, and whatever else its panel requires. */
export function newGalleryValues(
  { panel, field }: Target,
  gallery: { title?: string; values?: JsonObject },
): JsonObject {
  const fields = panel.schema.form?.fields.filter(({ readOnly }) => !readOnly) ?? [];
  const texts = fields.filter(({ type }) => type === 'text');
  const titled = texts.find(({ name }) => name === 'title' || name === 'name') ?? texts[0];
  const values = { ...gallery.values, [titled?.name ?? 'title']: gallery.title };
  const needed = fields.filter(({ name, required }) => required && name !== field.name && !(name in values));
  if (needed.length === 0) return values;
  const names = needed.map(({ name }) => name).join(', ');
  throw new Problem(
    'gallery_needs_values',
    `There is no "${gallery.title}" yet, and a new record there also needs: ${names}. Give a value for each, or pick an existing record.`,
    { title: gallery.title, names, needed: needed.map(({ name, label, options }) => ({ name, label, options })) },
  );
}
