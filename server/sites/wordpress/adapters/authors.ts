import { decodeHTML } from 'entities';
import { asText } from '../../../common/json.ts';
import { Problem } from '../../../common/problem.ts';
import { readList } from '../rest/paging.ts';
import type { Adapter } from './adapter.ts';

const MOST_AUTHORS = 500;

/** Names for the ids in `author`, asked for as the block editor does. Security plugins often bar that list. */
export const authors: Adapter = {
  name: 'authors',
  joins: (_resource, _site, properties) => 'author' in properties,
  async describe({ fields }, { api }) {
    const author = fields.find(({ name }) => name === 'author');
    if (!author) return;
    try {
      const query = { who: 'authors', orderby: 'name', _fields: 'name' };
      const { items } = await readList(api, { route: '/wp/v2/users', paging: 'offset' }, query, {
        count: MOST_AUTHORS,
      });
      author.knownNames = items.map(({ id, name }) => ({ value: Number(id), label: decodeHTML(asText(name)) }));
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
    }
  },
};
