import { asList, asObject, asText, isObject, type Json, type JsonObject } from '../../../../common/json.ts';
import { Problem } from '../../../../common/problem.ts';
import type { Field, Fields } from '../../../contract/panel.ts';
import { MAX_PER_PAGE, type Query, type RestApi } from '../../rest/rest-api.ts';
import { shapeOf } from '../../schema/shape.ts';
import { invalidValue } from '../../writing/spelling.ts';
import type { Call, PanelAdapter } from '../adapter.ts';
import { pageOf } from './own-routes.ts';
import { needsAdmin } from './unreachable.ts';

const API = '/redirection/v1';
const ROUTE = `${API}/redirect`;
const CODES = {
  301: 'Moved permanently',
  302: 'Found',
  303: 'See other',
  304: 'Not modified',
  307: 'Temporary redirect',
  308: 'Permanent redirect',
};
/** A save replaces the whole rule, so these go back as they were. */
const KEPT = ['match_type', 'match_data', 'action_type', 'action_code', 'action_data', 'position'];

const FIELDS: Field[] = [
  {
    name: 'from',
    label: 'From',
    purpose: 'redirect_from',
    type: 'text',
    role: 'identifier',
    required: true,
    hint: 'A path, such as /old/.',
  },
  {
    name: 'to',
    label: 'To',
    purpose: 'redirect_to',
    type: 'text',
    role: 'address',
    required: true,
    hint: 'A path or a whole address.',
  },
  {
    name: 'code',
    label: 'Kind of redirect',
    type: 'select',
    role: 'choice',
    options: Object.entries(CODES).map(([code, words]) => ({ value: Number(code), label: `${code} ${words}` })),
  },
  { name: 'enabled', label: 'Enabled', type: 'boolean', role: 'choice' },
  { name: 'regex', label: 'From is a regular expression', type: 'boolean', role: 'choice' },
  { name: 'title', label: 'Title', type: 'text', role: 'prose' },
];

const isPlain = (rule: JsonObject): boolean => rule.match_type === 'url' && rule.action_type === 'url';
const itemsIn = (answer: Json): JsonObject[] => asList(asObject(answer).items).filter(isObject);

/** The plugin stores a source decoded, and as a path. */
function sourcePath(typed: string, home: string): string {
  const address = URL.parse(typed.trim());
  if (address && address.host !== new URL(home).host) throw invalidValue('from', `must be a path on ${home}`);
  const path = address ? address.pathname + address.search : typed.trim().replace(/^\/?/, '/');
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

function isLoop({ from, to, regex }: Fields, home: string): boolean {
  const place = (path: Json | undefined): string | undefined => {
    const address = URL.parse(asText(path), home);
    return address ? (address.host + address.pathname.replace(/\/$/, '') + address.search).toLowerCase() : undefined;
  };
  return !regex && to !== undefined && place(from) === place(to);
}

function ruleOf(values: Fields, kept: JsonObject): JsonObject {
  const matching = asObject(kept.match_data);
  return {
    match_type: 'url',
    action_type: 'url',
    ...kept,
    url: values.from,
    title: values.title ?? '',
    group_id: values.group,
    match_data: { ...matching, source: { ...asObject(matching.source), flag_regex: values.regex === true } },
    ...('to' in values && { action_code: values.code ?? 301, action_data: { url: values.to } }),
  };
}

function bulk(action: string, id: Json): Call {
  const idIn = (answer: Json): Json | undefined => ('items' in asObject(answer) ? id : undefined);
  return { method: 'POST', route: `${API}/bulk/redirect/${action}`, query: {}, body: { items: [id] }, idIn };
}

function find(api: RestApi, query: Query): Promise<JsonObject> {
  return api.get(ROUTE, { per_page: MAX_PER_PAGE, ...query });
}

async function readRule(api: RestApi, _route: string, id: string): Promise<JsonObject | undefined> {
  return itemsIn(await find(api, { 'filterBy[id]': id })).find((rule) => asText(rule.id) === id);
}

/** The rules of the plugin Redirection. One with a condition, or that answers with an error, shows no target. */
export const redirects: PanelAdapter = {
  name: 'redirect',
  panels: ({ namespaces, can }) =>
    namespaces.includes(API.slice(1)) && can('manage_options')
      ? [{ name: 'redirects', title: 'Redirects', route: ROUTE, ownOnly: false }]
      : [],
  unreachable: ({ namespaces, can }) =>
    namespaces.includes(API.slice(1)) && !can('manage_options') ? [needsAdmin('Redirection', 'redirects')] : [],
  cells: ['from', 'to', 'code', 'enabled'],
  titleField: 'from',

  async describe(draft, { api }) {
    const groups = itemsIn(await api.get(`${API}/group`, { per_page: MAX_PER_PAGE, direction: 'asc' }));
    const options = groups.map(({ id, name }) => ({ value: Number(id), label: asText(name) }));
    // The groups of the other modules are written to a server's own settings, if at all.
    const working = groups.filter(({ enabled, module_id }) => enabled && Number(module_id) === 1);
    const group = Math.min(...working.map(({ id }) => Number(id)));
    draft.fields = [...FIELDS, { name: 'group', label: 'Group', type: 'select', role: 'choice', options }];
    draft.shape.parameters = ['offset'];
    draft.shape.orders = [];
    draft.shape.facts.redirect = { home: api.home, group: working.length > 0 ? group : null };
  },

  reader: {
    async page(api, route, { offset, search, order, include }) {
      if (include)
        return pageOf(
          api,
          await Promise.all(
            String(include)
              .split(',')
              .map((id) => readRule(api, route, id)),
          ),
        );
      const start = Number(offset);
      const answer = await find(api, {
        page: Math.floor(start / MAX_PER_PAGE),
        direction: order,
        'filterBy[url]': search,
      });
      const total = Number(answer.total);
      const items = itemsIn(answer).slice(start % MAX_PER_PAGE);
      return { items, total, pages: Math.ceil(total / MAX_PER_PAGE), servedAt: api.now() };
    },
    one: readRule,
  },

  read(record, rule) {
    const target = isPlain(rule) && { to: asText(asObject(rule.action_data).url), code: rule.action_code };
    Object.assign(record.values, { from: rule.url, group: rule.group_id }, target);
    record.driverNotes = Object.fromEntries(KEPT.map((name) => [name, rule[name]]));
  },

  forecast(draft, { panel, record }) {
    const { operation } = draft;
    if (operation.kind === 'delete') {
      const message = 'Undo does not bring back its count of visits, or its own options for letter case and queries.';
      draft.cautions.push({ code: 'partly_undoable', message });
    }
    const { home, group } = asObject(shapeOf(panel).facts.redirect);
    const hasTarget = !record?.driverNotes || isPlain(record.driverNotes);
    if (!hasTarget && (!('fields' in operation) || 'to' in operation.fields || 'code' in operation.fields))
      throw invalidValue('to', 'has conditions or an action that only Redirection shows. Here it can be disabled');
    if (!('fields' in operation)) return;
    const { fields } = operation;
    if (operation.kind === 'insert') {
      if (!(fields.group ??= group ?? null))
        throw invalidValue('group', 'is missing: finish the setup under Tools, Redirection in WordPress');
      fields.code ??= 301;
    }
    if ('from' in fields && !(fields.regex ?? record?.values.regex))
      fields.from = sourcePath(asText(fields.from), asText(home));
    if (('from' in fields || 'to' in fields) && isLoop({ ...record?.values, ...fields }, asText(home)))
      throw invalidValue('to', 'leads back to "from", so visitors would go round in circles');
  },

  /** Of two rules for one path, the plugin follows the older. */
  async inspect(api, requests) {
    for (const { operation } of requests) {
      if (operation.kind !== 'insert') continue;
      const { from } = operation.fields;
      const twin = itemsIn(await find(api, { 'filterBy[url]': asText(from) })).find(
        (rule) => rule.url === from && rule.enabled && isPlain(rule),
      );
      if (!twin) continue;
      const message = `Nothing was saved: a redirect from ${asText(from)} exists already. Use its id, ${asText(twin.id)}.`;
      throw new Problem('exists_already', message, { id: twin.id });
    }
    return [];
  },

  write(calls, { operation, record }) {
    const [call] = calls;
    if (operation.kind === 'delete') return void (calls[0] = bulk('delete', operation.id));
    const { enabled, ...written } = call.body as Fields;
    const body = ruleOf({ ...record?.values, ...written }, record?.driverNotes ?? {});
    if (!record) {
      // The answer is the list, newest first.
      const idIn = (answer: Json): Json | undefined => itemsIn(answer).find(({ url }) => url === body.url)?.id;
      calls[0] = { ...call, query: {}, body: { ...body, enabled }, inTurn: true, idIn };
      return;
    }
    const toggle = enabled === undefined ? undefined : bulk(enabled ? 'enable' : 'disable', record.id);
    if (toggle && Object.keys(written).length === 0) return void (calls[0] = toggle);
    calls[0] = { ...call, query: {}, body, idIn: (answer) => asObject(asObject(answer).item).id };
    if (toggle) calls.push(() => toggle);
  },
};
