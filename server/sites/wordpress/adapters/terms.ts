import { asText } from '../../../common/json.ts';
import { Problem } from '../../../common/problem.ts';
import type { Fields, Panel } from '../../contract/panel.ts';
import { readList } from '../rest/paging.ts';
import type { RestApi } from '../rest/rest-api.ts';
import { listOf, shapeOf } from '../schema/shape.ts';
import type { PanelAdapter } from './adapter.ts';
import { noteLossOnDeletion, resourceOf } from './resources.ts';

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

  forecast(draft, { panel, record }) {
    const { operation } = draft;
    if (
      'fields' in operation &&
      typeof operation.fields.name === 'string' &&
      operation.fields.name !== record?.values.name
    )
      operation.fields.name = operation.fields.name.replaceAll(/&(?!#?\w+;)/g, '&amp;');
    noteLossOnDeletion(
      draft,
      shapeOf(panel).name === 'menus'
        ? "The menu's items are deleted with it, and undo does not bring them back."
        : 'Undo does not file posts or sub-categories under it again.',
    );
  },

  async inspect(api, requests) {
    for (const { panel, operation } of requests)
      if (operation.kind === 'insert') await refuseTwin(api, panel, operation.fields);
    return [];
  },
};
