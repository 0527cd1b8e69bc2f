import { asList, asObject, type JsonObject, pick } from '../../../common/json.ts';
import type { Dependant } from '../../contract/operation.ts';
import type { Fields } from '../../contract/panel.ts';
import type { Catalogue, Resource, Shape } from '../schema/shape.ts';
import { plainText } from '../text.ts';
import type { Survey } from './adapter.ts';

// What WordPress does to other records when a term, a menu or a menu item is deleted.

export const MENU_ITEMS = 'menu-items';
const ITEM_FIELDS = ['title', 'parent', 'menus', 'type', 'object', 'object_id'];

function dependant({ name }: Resource, row: JsonObject, field: string, fate: Dependant['fate']): Dependant {
  const id = Number(row.id);
  const title = plainText(row.name ?? (asObject(row.title).raw || asObject(row.title).rendered)) || String(id);
  return { panel: name, id, title, field, value: row[field] ?? null, fate };
}

/** A login that may not edit menus has none. */
export function menuItemsPanel({ resources }: Catalogue): Resource | undefined {
  return resources.find(({ name }) => name === MENU_ITEMS);
}

export function leadsToTerm({ type, object, object_id }: JsonObject, id: unknown, { mark }: Shape): boolean {
  return type === 'taxonomy' && object === mark?.taxonomy && object_id === id;
}

/** Their parents are gone, so visitors see them at the top of the menu. Items cannot be listed by parent. */
export async function subItemsOf(parents: unknown[], items: Resource, survey: Survey): Promise<Dependant[]> {
  return (await survey.rows(items, {}, ITEM_FIELDS))
    .filter(({ id, parent }) => parents.includes(parent) && !parents.includes(id))
    .map((row) => dependant(items, row, 'parent', 'orphaned'));
}

/** Those of a menu, or those that lead to a term. */
async function menuItemsOf(id: number, shape: Shape, survey: Survey): Promise<Dependant[]> {
  const items = menuItemsPanel(await survey.site());
  if (!items) return [];
  const isMenu = shape.mark?.taxonomy === 'nav_menu';
  const going = (await survey.rows(items, {}, ITEM_FIELDS))
    .filter((row) => (isMenu ? row.menus === id : leadsToTerm(row, id, shape)))
    .map((row) => dependant(items, row, isMenu ? 'menus' : 'object_id', 'deleted'));
  const parents = going.map((item) => item.id);
  return [...(await subItemsOf(parents, items, survey)), ...going];
}

async function filedUnder(id: number, { name, mark }: Shape, survey: Survey): Promise<Dependant[]> {
  const { taxonomies, types, resources } = await survey.site();
  const filed = asList(taxonomies.find(({ slug }) => slug === mark?.taxonomy)?.types);
  const holders = resources.filter(
    (resource) =>
      resource.name !== MENU_ITEMS &&
      types.some(({ slug, rest_base }) => filed.includes(slug!) && (rest_base || slug) === resource.name),
  );
  const found = holders.map(async (holder) =>
    (await survey.rows(holder, { [name]: id }, ['title', 'status', 'modified', name]))
      .filter((row) => asList(row[name]).includes(id))
      .map((row) =>
        Object.assign(dependant(holder, row, name, 'unlisted'), {
          lastSave: pick(row, ['modified']) as Fields,
          trashed: row.status === 'trash',
        }),
      ),
  );
  return (await Promise.all(found)).flat();
}

async function subTermsOf(id: number, shape: Shape, survey: Survey): Promise<Dependant[]> {
  if (!shape.parameters.includes('parent')) return [];
  return (await survey.rows(shape, { parent: id }, ['name', 'parent']))
    .filter(({ parent }) => parent === id)
    .map((row) => dependant(shape, row, 'parent', 'moved_up'));
}

export async function dependantsOfTerm(id: number, shape: Shape, survey: Survey): Promise<Dependant[]> {
  return (await Promise.all([filedUnder, subTermsOf, menuItemsOf].map((find) => find(id, shape, survey)))).flat();
}
