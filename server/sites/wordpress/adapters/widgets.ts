import { asObject, asText, isObject, type JsonObject, pick } from '../../../common/json.ts';
import { Problem } from '../../../common/problem.ts';
import type { Field } from '../../contract/panel.ts';
import { readList } from '../rest/paging.ts';
import { errorCode } from '../rest/rest-api.ts';
import { worded } from '../schema/labels.ts';
import { shapeOf } from '../schema/shape.ts';
import { plainText } from '../text.ts';
import { invalidValue } from '../writing/spelling.ts';
import type { PanelAdapter } from './adapter.ts';
import { noteLossOnDeletion, resourceOf } from './resources.ts';

/** The settings that are fields of their own, so that their text can be searched and edited in part. */
const TEXTS = ['title', 'text', 'content'];
/** Where WordPress keeps a removed widget. */
const INACTIVE_SIDEBAR = 'wp_inactive_widgets';

const fieldOf = (key: string): string => `instance.${key}`;
const isSetting = (name: string): boolean => name.split('.')[0] === 'instance';

function otherSettings(settings: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(settings).filter(([key]) => !TEXTS.includes(key)));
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
    const { items } = await readList(
      api,
      { route: '/wp/v2/sidebars', paging: 'none' },
      { context: 'edit', _fields: 'name' },
    );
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
    noteLossOnDeletion(draft, 'Undo puts the widget back at the end of its area.');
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

  /** WordPress 6.1 answers that a new widget is in its area, then files it as inactive. Moving it there holds. */
  async followUp(api, { panel, operation }, outcome) {
    if (operation.kind !== 'insert' || outcome.state !== 'done') return undefined;
    const route = `${shapeOf(panel).route}/${outcome.id}`;
    const answer = await api.writeJson(route, { _fields: 'id' }, { sidebar: operation.fields.sidebar });
    return errorCode(answer) && 'The widget may be among the inactive ones. Look at its area.';
  },
};
