import { asText } from '../../common/json.ts';
import { Problem } from '../../common/problem.ts';
import type { Fields, Panel } from '../contract/panel.ts';
import { MAX_PER_PAGE, type RestApi } from './rest/rest-api.ts';
import { shapeOf } from './schema/shape.ts';

/** WordPress refuses a second term of one name under one parent, unless it is given a slug of its own. */
export async function refuseTwinTerm(api: RestApi, panel: Panel, { name, parent, slug }: Fields): Promise<void> {
  const { family, route } = shapeOf(panel);
  if (family !== 'term' || slug) return;
  const { items } = await api.page(route, { search: asText(name), per_page: MAX_PER_PAGE, _fields: 'id,name,parent' });
  const twin = items.find(
    (term) =>
      asText(term.name).toLowerCase() === asText(name).trim().toLowerCase() && (term.parent ?? 0) === (parent || 0),
  );
  if (!twin) return;
  const message = `Nothing was saved: "${asText(twin.name)}" exists already. Use its id, ${asText(twin.id)}.`;
  throw new Problem('exists_already', message, { id: twin.id });
}
