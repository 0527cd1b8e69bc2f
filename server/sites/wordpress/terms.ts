import { asText } from '../../common/json.ts';
import { Problem } from '../../common/problem.ts';
import type { Fields, Panel } from '../contract/panel.ts';
import { readList } from './rest/paging.ts';
import type { RestApi } from './rest/rest-api.ts';
import { listOf, shapeOf } from './schema/shape.ts';

/** WordPress refuses a second term of one name under one parent, unless it is given a slug of its own. */
export async function refuseTwinTerm(api: RestApi, panel: Panel, { name, parent, slug }: Fields): Promise<void> {
  const shape = shapeOf(panel);
  if (shape.family !== 'term' || slug) return;
  const { items } = await readList(api, listOf(shape), { search: asText(name), _fields: 'id,name,parent' });
  const twin = items.find(
    (term) =>
      asText(term.name).toLowerCase() === asText(name).trim().toLowerCase() && (term.parent ?? 0) === (parent || 0),
  );
  if (!twin) return;
  const message = `Nothing was saved: "${asText(twin.name)}" exists already. Use its id, ${asText(twin.id)}.`;
  throw new Problem('exists_already', message, { id: twin.id });
}
