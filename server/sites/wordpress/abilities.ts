import { asObject, asText, isObject, type Json, type JsonObject } from '../../common/json.ts';
import { isRefusal, SiteUnavailable, toProblem } from '../../common/problem.ts';
import { shorten } from '../../common/text.ts';
import type { CallOperation, Outcome, SendGuard } from '../contract/operation.ts';
import type { Ability } from '../contract/site.ts';
import { failedWrite } from '../http/failures.ts';
import { type Answer, errorCode, MAX_PER_PAGE, type Query, type RestApi } from './rest/rest-api.ts';
import type { SiteIndex } from './schema/shape.ts';
import { plainText } from './text.ts';

const NAMESPACE = 'wp-abilities/v1';
const ROUTE = `/${NAMESPACE}/abilities`;
const MOST_PAGES = 10;
const DESCRIPTION_LENGTH = 300;
const NAME = /^[a-z\d-]+(\/[a-z\d-]+)+$/;
/** By the words of its name, after the plugin's own, or of its category. One that runs other abilities would open them all. */
const OUT_OF_REACH = /\b(order|customer|user|role|plugin|password|option|setting|ability|abilitie)s?\b/;
/** WordPress's own checks, which come before an ability runs. */
const CAME_FIRST = /^(rest_ability_.*|rest_no_route|ability_(invalid_input|invalid_permissions|missing_input_schema))$/;
/** An ability may answer with a bare text or number. Asked this way, WordPress wraps it and `RestApi` leaves it wrapped. */
const WRAPPED = { _envelope: '' };

const annotationsOf = ({ meta }: JsonObject): JsonObject => asObject(asObject(meta).annotations);

function isOffered({ name, category }: JsonObject): boolean {
  return NAME.test(asText(name)) && !OUT_OF_REACH.test(`${asText(name).replace(/^[^/]+/, '')} ${asText(category)}`);
}

/** Their schemas run to megabytes, so those are read one at a time, when wanted. */
export async function listAbilities(api: RestApi, { namespaces }: SiteIndex): Promise<Ability[]> {
  if (!namespaces.includes(NAMESPACE)) return [];
  const query = { _fields: 'name,label,description,category,meta', per_page: MAX_PER_PAGE };
  const items: JsonObject[] = [];
  try {
    for (let [page, pages] = [1, 1]; page <= Math.min(pages, MOST_PAGES); page++) {
      const answer = await api.page(ROUTE, { ...query, page });
      items.push(...answer.items);
      ({ pages } = answer);
    }
  } catch (error) {
    // A security plugin may bar the route, and the rest of the site works without it.
    if (!isRefusal(error)) throw error;
  }
  return items.filter(isOffered).map((ability) => ({
    name: asText(ability.name),
    label: plainText(ability.label, DESCRIPTION_LENGTH),
    description: shorten(asText(ability.description), DESCRIPTION_LENGTH),
    readOnly: Boolean(annotationsOf(ability).readonly),
  }));
}

/** As PHP reads nested values from a query: `input[filter][0]=x`. */
function asQuery(value: Json | undefined, name: string): Query {
  if (value == null) return {};
  if (typeof value !== 'object') return { [name]: String(value) };
  const parts = Object.entries(value).map(([key, inner]) => asQuery(inner, `${name}[${key}]`));
  return parts.length > 0 ? (Object.assign({}, ...parts) as Query) : { [name]: '' };
}

async function outcomeOf(api: RestApi, wrapped: Json): Promise<Outcome> {
  const { status, body = null } = asObject(wrapped);
  // An error of PHP's own is not wrapped.
  const answer: Pick<Answer, 'status' | 'body'> = status
    ? { status: Number(status), body }
    : { status: 500, body: wrapped };
  const code = errorCode(answer);
  if (!code) return { state: 'done', data: answer.body };
  await api.throwIfLoggedOut(answer);
  return { state: CAME_FIRST.test(code) ? 'refused' : 'errored', problem: api.refusal(answer) };
}

function run(api: RestApi, ability: JsonObject, given: JsonObject, guard: SendGuard | undefined): Promise<Outcome> {
  const route = `${ROUTE}/${asText(ability.name)}/run`;
  const input = isObject(ability.input_schema) || Object.keys(given).length > 0 ? given : undefined;
  const query = { ...WRAPPED, ...asQuery(input, 'input') };
  const { readonly, destructive, idempotent } = annotationsOf(ability);
  // Only an approved write has a guard. WordPress refuses a GET of an ability that is no longer read-only.
  if (!guard || readonly) return api.get(route, query).then((answer) => outcomeOf(api, answer));
  const sent =
    destructive && idempotent
      ? api.writeJson(route, { ...query, _method: 'DELETE' }, {}, guard)
      : api.writeJson(route, WRAPPED, { input }, guard);
  return sent.then(({ body }) => outcomeOf(api, body)).catch(failedWrite);
}

/** See `Site.callTool`. */
export async function callAbility(
  api: RestApi,
  { tool, arguments: given }: CallOperation,
  guard?: SendGuard,
): Promise<Outcome | undefined> {
  const name = tool === 'describe_ability' ? asText(given.name) : tool;
  if (!NAME.test(name)) return undefined;
  try {
    const ability = await api.get(`${ROUTE}/${name}`, { _fields: 'name,description,input_schema,meta' });
    if (name === tool) return await run(api, ability, given, guard);
    return { state: 'done', data: { description: ability.description, input_schema: asObject(ability.input_schema) } };
  } catch (error) {
    return { state: error instanceof SiteUnavailable ? 'not_sent' : 'refused', problem: toProblem(error) };
  }
}
