import { asList, asObject, asText, isObject, type Json, type JsonObject, pick } from '../../../common/json.ts';
import { Problem } from '../../../common/problem.ts';
import type { Field } from '../../contract/panel.ts';
import { readList } from '../rest/paging.ts';
import { errorCode, type RestApi } from '../rest/rest-api.ts';
import { worded } from '../schema/labels.ts';
import { shapeOf } from '../schema/shape.ts';
import { plainText } from '../text.ts';
import { invalidValue } from '../writing/spelling.ts';
import type { PanelAdapter } from './adapter.ts';
import { resourceOf } from './resources.ts';

/** The settings that are fields of their own, so that their text can be searched and edited in part. */
const TEXTS = ['title', 'text', 'content'];
/** Where WordPress keeps a removed widget. */
const INACTIVE_SIDEBAR = 'wp_inactive_widgets';

const SIDEBARS = { route: '/wp/v2/sidebars', paging: 'none' } as const;

const fieldOf = (key: string): string => `instance.${key}`;
const isSetting = (name: string): boolean => name.split('.')[0] === 'instance';

function otherSettings(settings: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(settings).filter(([key]) => !TEXTS.includes(key)));
}

/** WordPress puts a widget that enters an area at its end. This moves it before the first of `followers` that is there. */
async function putBefore(api: RestApi, id: string, sidebar: string, followers: Json[]): Promise<string | undefined> {
  const route = `${SIDEBARS.route}/${encodeURIComponent(sidebar)}`;
  const present = asList((await api.get(route, { context: 'edit', _fields: 'widgets' })).widgets);
  const others = present.filter((one) => one !== id);
  const at = others.findIndex((one) => followers.includes(one));
  if (at < 0 || !present.includes(id)) return undefined;
  // Unless the answer lists the widgets, WordPress saves the old order again as the request ends.
  const answer = await api.writeJson(route, { _fields: 'widgets' }, { widgets: others.toSpliced(at, 0, id) });
  return errorCode(answer) && 'The widget is at the end of its area, not where it was.';
}

export const widgets: PanelAdapter = {
  name: 'widget',
  panels: ({ can }) => (can('edit_theme_options') ? [resourceOf({ slug: 'widgets', name: 'Widgets' })] : []),
  cells: ['id_base', 'sidebar', ...TEXTS.map(fieldOf)],
  titleField: 'instance.title',
  trash: 'moves',
  omitted: ['id', 'form_data'],
  traits: {
    id_base: { label: 'Widget type', role: 'identifier' },
    sidebar: { label: 'Area', type: 'select' },
    instance: { label: 'Other settings', type: 'json' },
  },

  async describe({ fields, shape }, { api }) {
    const texts = TEXTS.map((key): Field => ({
      name: fieldOf(key),
      label: worded(key),
      type: key === 'title' ? 'text' : 'html',
      role: 'document',
    }));
    fields.splice(
      fields.findIndex(({ name }) => name === 'instance'),
      0,
      ...texts,
    );
    const { items } = await readList(api, SIDEBARS, { context: 'edit', _fields: 'name' });
    const options = items.map(({ id, name }) => ({ value: asText(id), label: plainText(name) || asText(id) }));
    for (const field of fields) if (field.name === 'sidebar') field.options = options;
    shape.rawFields = [];
    shape.filtered = {};
  },

  read(record, row) {
    const { values } = record;
    const settings = asObject(row.instance).raw;
    delete values.instance;
    if (isObject(settings)) {
      for (const key of TEXTS) values[fieldOf(key)] = settings[key] ?? null;
      values.instance = otherSettings(settings);
    }
    record.trashed = values.sidebar === INACTIVE_SIDEBAR;
  },

  /** Takes the settings as the REST API spells them, and gives their texts to the fields that hold them. */
  accept(given, { record }) {
    const { instance, ...fields } = given;
    const isClosed = typeof record?.id === 'string' && record.values.instance === undefined;
    if (isClosed && Object.keys(given).some(isSetting)) {
      const message = 'This widget does not show its settings, so saving would erase them. Edit it in WordPress.';
      throw new Problem('widget_closed', message);
    }
    if (instance === undefined) return fields;
    if (!isObject(instance)) throw invalidValue('instance', 'must be an object');
    const settings = isObject(instance.raw) ? instance.raw : instance;
    const texts = Object.entries(pick(settings, TEXTS)).map(([key, text]) => [fieldOf(key), text ?? ''] as const);
    const others = otherSettings(settings);
    const onlyTexts = texts.length > 0 && Object.keys(others).length === 0;
    return { ...Object.fromEntries(texts), ...(!onlyTexts && { instance: others }), ...fields };
  },

  forecast(draft, { record }) {
    const [kind, asked] = [record?.values.id_base, 'fields' in draft.operation && draft.operation.fields.id_base];
    if (kind && asked && asked !== kind) throw invalidValue('id_base', 'cannot be changed: add a new widget instead');
  },

  /** The widgets that follow each one that is about to be removed. */
  async readUndoData(api, requests) {
    const removed = requests.map(({ operation }) => (operation.kind === 'delete' ? String(operation.id) : undefined));
    if (!removed.some(Boolean)) return [];
    const { items } = await readList(api, SIDEBARS, { context: 'edit', _fields: 'widgets' });
    const areas = items.map((area) => asList(area.widgets).map(asText));
    return removed.map((id = '') => {
      const area = areas.find((ids) => ids.includes(id));
      return area?.slice(area.indexOf(id) + 1);
    });
  },

  write([call], { operation, record }) {
    // All the widgets of a type are one stored setting.
    call.inTurn = true;
    if (!('fields' in operation) || !Object.keys(operation.fields).some(isSetting)) return;
    // A widget's settings are replaced as a whole.
    const merged = { ...record?.values, ...operation.fields };
    const texts = TEXTS.map((key) => [key, merged[fieldOf(key)] ?? null] as const).filter(([, text]) => text !== null);
    call.body.instance = { raw: { ...asObject(merged.instance), ...Object.fromEntries(texts) } };
  },

  async followUp(api, { panel, operation, record, undoData }, outcome) {
    if (outcome.state !== 'done' || !('fields' in operation)) return undefined;
    const { sidebar } = operation.fields;
    if (record?.trashed && sidebar && undoData)
      return putBefore(api, String(record.id), asText(sidebar), asList(undoData));
    if (operation.kind !== 'insert') return undefined;
    // WordPress 6.1 answers that a new widget is in its area, then files it as inactive. Moving it there holds.
    const route = `${shapeOf(panel).route}/${outcome.id}`;
    const answer = await api.writeJson(route, { _fields: 'id' }, { sidebar });
    return errorCode(answer) && 'The widget may be among the inactive ones. Look at its area.';
  },
};
