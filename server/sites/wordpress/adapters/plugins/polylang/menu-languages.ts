import { asObject, asText, type Json, type JsonObject } from '../../../../../common/json.ts';
import { Problem } from '../../../../../common/problem.ts';
import type { Field } from '../../../../contract/panel.ts';
import type { RestApi } from '../../../rest/rest-api.ts';
import { shapeOf } from '../../../schema/shape.ts';
import type { Adapter, Call, PanelAdapter } from '../../adapter.ts';
import { pageOf, pluginCall } from '../own-routes.ts';
import { outOfReach } from '../unreachable.ts';
import { POLYLANG, readLanguages } from './languages.ts';

const PANEL = 'menu-languages';
const ID = 'theme';
const TITLE = 'Menus by language';

const readLocations = (api: RestApi): Promise<JsonObject> => api.get('/wp/v2/menu-locations');

async function readAssignments(api: RestApi, route: string, id = ID): Promise<JsonObject | undefined> {
  if (id !== ID) return undefined;
  const [{ nav_menus }, locations, themes] = await Promise.all([
    api.get(route),
    readLocations(api),
    api.page('/wp/v2/themes', { status: 'active', _fields: 'stylesheet' }),
  ]);
  const inTheme = Object.entries(locations).map(([name, location]) => [name, Number(asObject(location).menu)]);
  const notes = {
    all: nav_menus,
    theme: themes.items[0]?.stylesheet,
    inTheme: Object.fromEntries(inTheme) as JsonObject,
  };
  return { id, name: TITLE, notes };
}

/** Polylang swaps only the menus of locations that the theme has one for. */
function fillEmptyLocations(inTheme: JsonObject, assigned: JsonObject): Call[] {
  const filled = Object.entries(inTheme).map(([location, menu]) => {
    return { location, isNew: !menu, menu: menu || Object.values(asObject(assigned[location])).find(Boolean) };
  });
  return [...Map.groupBy(filled, ({ menu }) => menu)]
    .filter(([menu, places]) => menu && places.some(({ isNew }) => isNew))
    .map(([menu, places]) =>
      pluginCall(`/wp/v2/menus/${asText(menu)}`, { locations: places.map(({ location }) => location) }),
    );
}

/** One record, since Polylang saves them as one setting, with a field such as `primary.he` for each place and language. */
export const menuLanguages: PanelAdapter = {
  name: 'menu_languages',
  panels: ({ namespaces, can }) =>
    namespaces.includes(POLYLANG) && can('manage_options')
      ? [{ name: PANEL, title: TITLE, route: `/${POLYLANG}/settings`, ownOnly: false }]
      : [],
  unreachable: ({ namespaces }) =>
    namespaces.includes(POLYLANG)
      ? [outOfReach('Polylang', "the translations of the site's title, tagline and widgets")]
      : [],
  cells: ['name'],
  titleField: 'name',

  async describe(draft, { api }) {
    const [locations, languages] = await Promise.all([readLocations(api), readLanguages(api)]);
    const menus = Object.entries(locations).flatMap(([location, about]) =>
      languages.map(({ slug, name }): Field => ({
        name: `${location}.${slug}`,
        label: `${asText(asObject(about).description) || location}: ${name}`,
        type: 'reference',
        role: 'record',
        references: 'menus',
      })),
    );
    draft.fields = [{ name: 'name', label: 'Name', type: 'text', role: 'identifier', readOnly: true }, ...menus];
    draft.canDelete = false;
    draft.shape.parameters = [];
  },

  reader: {
    page: async (api, route) => pageOf(api, [await readAssignments(api, route)]),
    one: readAssignments,
  },

  read(record, row, { schema }) {
    const notes = asObject(row.notes);
    const assigned = asObject(asObject(notes.all)[asText(notes.theme)]);
    for (const { name } of schema.form!.fields.filter(({ references }) => references)) {
      const [location, language] = name.split('.') as [string, string];
      record.values[name] = Number(asObject(assigned[location])[language]) || 0;
    }
    record.driverNotes = notes;
  },

  forecast({ operation }) {
    if (operation.kind === 'insert')
      throw new Problem('invalid_id', `This panel has one record. Save it with the id "${ID}".`);
  },

  write(calls, { panel, record }) {
    const { all, theme, inTheme } = record?.driverNotes ?? {};
    const assigned = { ...asObject(asObject(all)[asText(theme)]) };
    for (const [location, menus] of Object.entries(calls[0].body)) {
      const given = Object.entries(asObject(menus)).map(([language, menu]) => [language, menu ?? 0]);
      assigned[location] = { ...asObject(assigned[location]), ...(Object.fromEntries(given) as JsonObject) };
    }
    const body = { nav_menus: { ...asObject(all), [asText(theme)]: assigned } };
    const idIn = (answer: Json): string | undefined => ('nav_menus' in asObject(answer) ? ID : undefined);
    calls[0] = { method: 'POST', route: shapeOf(panel).route, query: {}, body, idIn };
    calls.push(...fillEmptyLocations(asObject(inTheme), assigned).map((call) => () => call));
  },
};

/** Polylang overrules a menu's own `locations`, so a write there would seem to hold and change nothing. */
export const menuLocations: Adapter = {
  name: 'polylang_menus',
  joins: ({ mark }, { namespaces }) => mark?.taxonomy === 'nav_menu' && namespaces.includes(POLYLANG),
  async describe({ fields }, { api }) {
    const locations = fields.find(({ name }) => name === 'locations');
    if (locations && (await readLanguages(api)).length > 0)
      Object.assign(locations, { readOnly: true, hint: `Set for each language in the panel ${PANEL}.` });
  },
};
