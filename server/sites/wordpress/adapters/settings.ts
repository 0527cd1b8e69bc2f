import { asText, type JsonObject, pick } from '../../../common/json.ts';
import type { Field } from '../../contract/panel.ts';
import type { RestApi } from '../rest/rest-api.ts';
import { invalidValue } from '../writing/spelling.ts';
import type { PanelAdapter } from './adapter.ts';
import { pageOf } from './plugins/own-routes.ts';
import { fieldsWritten } from './statuses.ts';

const ID = 1;
const ROUTE = '/wp/v2/settings';
const PAGE = { type: 'reference', role: 'record', references: 'pages' } as const;
const ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#039;' };

/** No other setting is ever asked for or sent: some govern access, and the site's address. */
const FIELDS: Field[] = [
  { name: 'title', label: 'Site title', type: 'text', role: 'document' },
  { name: 'description', label: 'Tagline', type: 'text', role: 'document', aliases: ['tagline'] },
  {
    name: 'show_on_front',
    label: 'Front page shows',
    type: 'select',
    role: 'choice',
    options: [
      { value: 'posts', label: 'Latest posts' },
      { value: 'page', label: 'A page' },
    ],
  },
  { name: 'page_on_front', label: 'Front page', ...PAGE, hint: "A published page's id." },
  { name: 'page_for_posts', label: 'Posts page', ...PAGE, hint: "A published page's id, or 0 for none." },
];
const NAMES = FIELDS.map(({ name }) => name);

/** The REST index shows everyone what only an administrator may change. */
async function readSettings(api: RestApi, route: string): Promise<JsonObject> {
  const given = await api.get(route === ROUTE ? ROUTE : '/', { _fields: ['name', ...NAMES].join() });
  return { id: ID, link: `${api.home}/`, title: given.name, ...pick(given, NAMES) };
}

/** The site's title, tagline and front page, as one record. */
export const settings: PanelAdapter = {
  name: 'settings',
  panels: ({ can }) => [
    { name: 'settings', title: 'Settings', route: can('manage_options') ? ROUTE : '/wp/v2', ownOnly: false },
  ],
  cells: NAMES,
  titleField: 'title',

  async describe(draft, { api }) {
    const { shape } = draft;
    const readOnly = shape.route !== ROUTE || undefined;
    const given = await readSettings(api, shape.route);
    draft.fields = FIELDS.filter(({ name }) => name in given).map((field) => Object.assign({ readOnly }, field));
    draft.canDelete = false;
    draft.note = `One record, with the id ${ID}.${readOnly ? ' Only an administrator can change it.' : ''}`;
    Object.assign(shape, { readFields: ['id', ...NAMES], rawFields: [], parameters: [], orders: [], filtered: {} });
  },

  reader: {
    page: async (api, route) => pageOf(api, [await readSettings(api, route)]),
    one: async (api, route, id) => (id === String(ID) ? readSettings(api, route) : undefined),
  },

  forecast({ operation }, { record, origin }) {
    if (operation.kind !== 'update')
      throw invalidValue('id', `is needed: the settings are one record, with the id ${ID}`);
    if (!origin) return;
    const { fields } = operation;
    for (const name of ['title', 'description'].filter((one) => one in fields))
      fields[name] = asText(fields[name]).replaceAll(/&(?!#?\w+;)|[<>"']/g, (sign) => ESCAPES[sign]!);
    if (fields.page_on_front && record?.values.show_on_front !== 'page') fields.show_on_front ??= 'page';
    if (!Object.keys(fields).some((name) => name.includes('_'))) return;
    const { show_on_front: shown, page_on_front: front, page_for_posts: posts } = { ...record?.values, ...fields };
    if (shown === 'page' && !front) throw invalidValue('page_on_front', 'is needed while show_on_front is "page"');
    if (front && front === posts) throw invalidValue('page_for_posts', 'cannot be the front page too');
  },

  /** WordPress takes any page for the front page, and shows visitors an error if that is not published. */
  async inspect(api, requests) {
    return Promise.all(
      requests.map(async ({ operation }) => {
        const id = Number(fieldsWritten(operation).page_on_front);
        const page = id > 0 ? await api.get(`/wp/v2/pages/${id}`, { context: 'edit', _fields: 'status' }) : undefined;
        const message = 'That page is not published, so visitors would get an error in place of the front page.';
        return !page || page.status === 'publish' ? [] : [{ code: 'front_page_hidden' as const, message }];
      }),
    );
  },

  write([call]) {
    Object.assign(call, { route: ROUTE, query: { _fields: 'title' }, idIn: () => ID });
  },
};
