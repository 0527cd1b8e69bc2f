import { asText, type Json, isObject, pick } from '../../common/json.ts';
import { Problem } from '../../common/problem.ts';
import { unknownName } from '../../common/suggest.ts';
import type { Caution, Forecast, RecordRequest } from '../contract/operation.ts';
import type { Field, Fields, Panel, SiteRecord } from '../contract/panel.ts';
import { actionTitles, actionsOf } from './actions.ts';
import { removedMarkup } from './html-filter.ts';
import { otherWidgetSettings } from './records.ts';
import { planSchedule, refuseEmbargoed, siteTime } from './schedule.ts';
import { FAMILIES, type Shape, WIDGET_TEXTS, shapeOf } from './schema/shape.ts';

const MAX_NAMED_LOSSES = 8;

function invalid(field: string, reason: string): Problem {
  return new Problem('validation_failed', `${field} ${reason}.`, { validation_errors: { [field]: reason } });
}

function toNumber({ name, references }: Field, value: Json): number {
  if (asText(value).trim() === '' || !Number.isFinite(Number(value)))
    throw invalid(
      name,
      references ? `takes ids, not names: look them up with list_rows on "${references}"` : 'must be a number',
    );
  return Number(value);
}

/** Custom fields are validated only after the rest is saved, so a value of the wrong type is caught here. */
function spelt(shape: Shape, field: Field, value: Json): Json {
  const { name, type } = field;
  if (name === 'status' && value === '') throw invalid(name, 'cannot be empty');
  const isUnset = value === null && (name.includes('.') || (type === 'date' && field.siteManaged));
  if (type === 'json' || type === 'select' || isUnset) return value;
  if (type === 'file') return value ? toNumber(field, value) || null : null;
  if (type === 'reference') {
    if (field.multiple)
      return [...new Set([value ?? []].flat().map((id) => toNumber(field, id)))].sort((a, b) => a - b);
    return value ? toNumber(field, value) : shape.family === 'media' ? null : 0;
  }
  if (type === 'number') return toNumber(field, value);
  if (type === 'boolean') {
    if (!/^(true|false|1|0)$/.test(JSON.stringify(value).replaceAll('"', '')))
      throw invalid(name, 'must be true or false');
    return [true, 'true', 1, '1'].includes(value as string);
  }
  const given = shape.rawFields.includes(name) && isObject(value) ? value.raw : (value ?? '');
  if (typeof given !== 'string' && typeof given !== 'number') throw invalid(name, 'must be text');
  const text = String(given);
  if (type === 'date') return siteTime(text, shape.zone);
  if (name === 'name' && shape.family === 'term') return text.replaceAll(/&(?!#?\w+;)/g, '&amp;');
  const isPlainSlug = name === 'slug' && /^[\p{Script=Hebrew}\w -]+$/u.test(text);
  return isPlainSlug ? encodeURI(text.trim().replaceAll(/[ -]+/g, '-')).toLowerCase() : text;
}

/** Takes a widget's settings as the REST API spells them, and gives their texts to the fields that hold them. */
function splitWidgetSettings({ instance, ...fields }: Fields, record: SiteRecord | undefined): Fields {
  const touchesSettings = instance !== undefined || WIDGET_TEXTS.some((key) => `instance.${key}` in fields);
  if (touchesSettings && record && typeof record.id === 'string' && record.values.instance === undefined) {
    const message = 'This widget does not show its settings, so saving would erase them. Edit it in WordPress.';
    throw new Problem('widget_closed', message);
  }
  if (instance === undefined) return fields;
  if (!isObject(instance)) throw invalid('instance', 'must be an object');
  const settings = isObject(instance.raw) ? instance.raw : instance;
  const texts = Object.entries(pick(settings, WIDGET_TEXTS)).map(
    ([key, text]) => [`instance.${key}`, text ?? ''] as const,
  );
  const others = otherWidgetSettings(settings);
  const onlyTexts = texts.length > 0 && Object.keys(others).length === 0;
  return { ...Object.fromEntries(texts), ...(!onlyTexts && { instance: others }), ...fields };
}

function speltFields(panel: Panel, given: Fields, record: SiteRecord | undefined): Fields {
  const shape = shapeOf(panel);
  const fields = shape.family === 'widget' ? splitWidgetSettings(given, record) : given;
  const form = panel.schema.form?.fields ?? [];
  return Object.fromEntries(
    Object.entries(fields).map(([name, value]) => {
      const field = form.find((one) => one.name === name);
      if (!field)
        throw unknownName(
          'field',
          name,
          form.map((one) => one.name),
        );
      return [name, value === record?.values[name] ? value : spelt(shape, field, value)];
    }),
  );
}

/** Every save filters the whole record again, also the fields that it does not name. */
function filterCautions(shape: Shape, values: Fields): Caution[] {
  const losses = Object.entries(shape.filtered)
    .map(([field, rules]) => ({ field, lost: removedMarkup(asText(values[field]), rules) }))
    .filter(({ lost }) => lost.length > 0);
  if (losses.length === 0) return [];
  const fields = losses.map(({ field }) => field);
  const detail = [...new Set(losses.flatMap(({ lost }) => lost))].slice(0, MAX_NAMED_LOSSES).join(', ');
  const message = `When this user saves, WordPress may remove HTML that it does not allow (${detail}) from ${fields.join(', ')}. Undo cannot bring it back.`;
  return [{ code: 'fields_at_risk', message, fields, detail }];
}

function publishingCautions({ family }: Shape, stored: Fields, { status }: Fields): Caution[] {
  const goesPublic = status === (family === 'comment' ? 'approved' : 'publish') && status !== stored.status;
  return goesPublic ? [{ code: 'publishes', message: 'This makes it visible to everyone on the site.' }] : [];
}

/** The password is no field, so undo would publish the post again without it. */
function requirePasswordKept({ status }: Fields, record: SiteRecord | undefined): void {
  if (status !== 'private' || !record?.driverNotes?.isProtected) return;
  throw new Problem(
    'password_at_risk',
    "Making this post private would erase its password for good. Switch it to draft, or do this in WordPress's admin.",
  );
}

function forecastDeletion(shape: Shape, record: SiteRecord | undefined): Omit<Forecast, 'operation'> {
  const values = record?.values ?? {};
  if (record?.trashed)
    throw new Problem('already_trashed', 'It is in the trash already. Only WordPress itself empties that.');
  if (shape.family === 'media') throw new Problem('use_media_tools', 'Remove a file with delete_media.');
  if (values.has_theme_file === true) {
    throw new Problem('part_of_theme', 'This template belongs to the theme, so it can be edited but not deleted.');
  }
  const loss =
    (shape.family === 'widget' && 'Undo puts the widget back at the end of its area.') ||
    (shape.family === 'menu_item' && 'Undo does not put its sub-items, if it has any, back under it.') ||
    (shape.name === 'menus' && "The menu's items are deleted with it, and undo does not bring them back.") ||
    (shape.family === 'term' && 'Undo does not file posts or sub-categories under it again.');
  const partly: Caution[] = loss ? [{ code: 'partly_undoable', message: loss }] : [];
  const toTrash = FAMILIES[shape.family].hasTrash === true;
  // Moving a post to the trash saves it.
  return { toTrash, cautions: [...partly, ...(shape.family === 'post' ? filterCautions(shape, values) : [])] };
}

export function statusOfAction(shape: Shape, title: string, record: SiteRecord | undefined): string {
  const present = record?.values.status;
  const action = actionsOf(shape.family, present).find((one) => one.title.toLowerCase() === title.toLowerCase());
  if (!action) throw unknownName('action', title, actionTitles(shape.family, present), ' for this record');
  return action.status;
}

export function forecast({ panel, operation, record }: RecordRequest, now: number): Forecast {
  const shape = shapeOf(panel);
  const stored = record?.values ?? {};
  if (operation.kind === 'delete') return { operation, ...forecastDeletion(shape, record) };
  if (operation.kind === 'action') {
    const effects = { status: statusOfAction(shape, operation.action, record) };
    requirePasswordKept(effects, record);
    if (effects.status === 'publish') refuseEmbargoed(stored, shape.zone, now);
    return {
      operation,
      effects,
      cautions: [...publishingCautions(shape, stored, effects), ...filterCautions(shape, stored)],
    };
  }
  if (operation.kind === 'insert' && shape.family === 'media') {
    throw new Problem('use_media_tools', 'Add a file with import_media.');
  }
  if (stored.status === 'trash' && operation.fields.status === undefined)
    throw new Problem('in_trash', 'It is in the trash. If it is wanted again, press Restore with form_action first.');
  requirePasswordKept(operation.fields, record);
  const sent = speltFields(panel, operation.fields, record);
  const { fields, cautions } =
    shape.family === 'post' ? planSchedule(sent, stored, shape.zone, now) : { fields: sent, cautions: [] };
  return {
    operation: { ...operation, fields },
    cautions: [
      ...cautions,
      ...publishingCautions(shape, stored, fields),
      ...filterCautions(shape, { ...stored, ...fields }),
    ],
  };
}
