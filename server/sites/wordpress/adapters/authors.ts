import { decodeHTML } from 'entities';
import { asText } from '../../../common/json.ts';
import { Problem, unlessProblem } from '../../../common/problem.ts';
import { readList } from '../rest/paging.ts';
import type { RestApi } from '../rest/rest-api.ts';
import type { Adapter, PanelAdapter } from './adapter.ts';
import { pageOf } from './plugins/own-routes.ts';

const ROUTE = '/wp/v2/users';
const MOST_AUTHORS = 500;

/** Asked for as the block editor does, and for nothing but the names that visitors see. Security plugins often bar that list. */
async function readAuthors(api: RestApi, count?: number, include?: string): Promise<{ id: number; name: string }[]> {
  const query = { who: 'authors', orderby: 'name', include, _fields: 'name' };
  const { items } = await readList(api, { route: ROUTE, paging: 'offset' }, query, { count });
  return items.map(({ id, name }) => ({ id: Number(id), name: decodeHTML(asText(name)) }));
}

/** Names for the ids in `author`. */
export const authorNames: Adapter = {
  name: 'authors',
  joins: (_resource, _site, properties) => 'author' in properties,
  async describe({ fields }, { api }) {
    const author = fields.find(({ name }) => name === 'author');
    if (!author) return;
    const known = await readAuthors(api, MOST_AUTHORS).catch(unlessProblem);
    author.knownNames = known?.map(({ id, name }) => ({ value: id, label: name }));
  },
};

/** It is searched here, since the site's own search would also match logins and e-mail addresses. */
export const authors: PanelAdapter = {
  name: 'author',
  panels: () => [{ name: 'authors', title: 'Authors', route: ROUTE, ownOnly: false }],
  cells: ['name'],
  titleField: 'name',

  describe(draft) {
    draft.fields = [{ name: 'name', label: 'Name', type: 'text', role: 'prose', readOnly: true }];
    draft.canDelete = false;
    draft.note = "Read-only. Use an id as a record's author.";
    Object.assign(draft.shape, { joinedBy: [], readFields: ['id', 'name'], parameters: [], orders: [] });
  },

  reader: {
    page: async (api) => pageOf(api, await readAuthors(api)),
    one: async (api, _route, id) => (/^[1-9]\d*$/.test(id) ? (await readAuthors(api, 1, id))[0] : undefined),
  },

  forecast() {
    throw new Problem('not_permitted', "Users are added and changed only in WordPress's admin.");
  },
};
