import { asText } from '../../../common/json.ts';
import { Problem } from '../../../common/problem.ts';
import type { Caution, RecordRequest } from '../../contract/operation.ts';
import type { Fields, Panel } from '../../contract/panel.ts';
import { readList } from '../rest/paging.ts';
import type { RestApi } from '../rest/rest-api.ts';
import { listOf, shapeOf } from '../schema/shape.ts';
import type { PanelAdapter } from './adapter.ts';
import { dependantsOfTerm, leadsToTerm, MENU_ITEMS, menuItemsPanel } from './dependants.ts';
import { resourceOf } from './resources.ts';

/** WordPress refuses a second term of one name under one parent, unless it is given a slug of its own. */
async function refuseTwin(api: RestApi, panel: Panel, { name, parent, slug }: Fields): Promise<void> {
  if (slug) return;
  const { items } = await readList(api, listOf(shapeOf(panel)), { search: asText(name), _fields: 'name,parent' });
  const twin = items.find(
    (term) =>
      asText(term.name).toLowerCase() === asText(name).trim().toLowerCase() && (term.parent ?? 0) === (parent || 0),
  );
  if (!twin) return;
  const message = `Nothing was saved: "${asText(twin.name)}" exists already. Use its id, ${asText(twin.id)}.`;
  throw new Problem('exists_already', message, { id: twin.id });
}

/** WordPress deletes the menu items that lead to a term, also for a login that can only read them. */
async function lostMenuItems(api: RestApi, requests: RecordRequest[]): Promise<Caution[][]> {
  const list = { route: `/wp/v2/${MENU_ITEMS}`, paging: 'offset' } as const;
  const { items } = await readList(api, list, { _fields: 'type,object,object_id' });
  const message = 'The menu items that lead to it are deleted too, and this login cannot make them again.';
  return requests.map(({ panel, operation }) =>
    operation.kind === 'delete' && items.some((item) => leadsToTerm(item, Number(operation.id), shapeOf(panel)))
      ? [{ code: 'partly_undoable', message }]
      : [],
  );
}

/** Categories, tags, menus and every other taxonomy. */
export const terms: PanelAdapter = {
  name: 'term',
  panels: ({ taxonomies }) =>
    taxonomies.map((taxonomy) => Object.assign(resourceOf(taxonomy), { mark: { taxonomy: asText(taxonomy.slug) } })),
  cells: ['name', 'parent', 'count'],
  titleField: 'name',
  // Terms hold the same values in either context, and an author may read them only as a visitor does.
  context: 'view',
  shownOnly: ['count'],
  traits: { count: { role: 'identifier' }, locations: { role: 'identifier' } },

  describe({ shape }) {
    shape.filtered = { description: 'inline' };
  },

  forecast({ operation }, { record }) {
    if (
      'fields' in operation &&
      typeof operation.fields.name === 'string' &&
      operation.fields.name !== record?.values.name
    )
      operation.fields.name = operation.fields.name.replaceAll(/&(?!#?\w+;)/g, '&amp;');
  },

  async inspect(api, requests, site) {
    for (const { panel, operation } of requests)
      if (operation.kind === 'insert') await refuseTwin(api, panel, operation.fields);
    const deletes = requests.some(({ operation }) => operation.kind === 'delete');
    return deletes && !menuItemsPanel(await site()) ? lostMenuItems(api, requests) : [];
  },

  dependantsOf: dependantsOfTerm,
};
