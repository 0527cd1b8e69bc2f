import { asList, asObject, asText, type JsonObject, pick } from '../../../../../common/json.ts';
import type { Field, RecordId } from '../../../../contract/panel.ts';
import type { RestApi } from '../../../rest/rest-api.ts';
import type { Adapter } from '../../adapter.ts';
import { divert, pluginCall } from '../own-routes.ts';
import { CALENDAR, hasCalendar, PER_PAGE, postSettings, textField } from './calendar.ts';

/** The list cannot be asked by id, so it is read only while that takes fewer requests than the records would. */
async function readRows(api: RestApi, collection: string, ids: RecordId[]): Promise<Map<RecordId, JsonObject>> {
  const route = `${CALENDAR}/${collection}`;
  const rows = new Map<RecordId, JsonObject>();
  const missing = (): RecordId[] => ids.filter((id) => !rows.has(id));
  for (let [page, pages] = [1, 1]; page <= pages && missing().length > pages - page + 1; page++) {
    const answer = await api.get(route, { page, per_page: PER_PAGE });
    pages = Number(answer.total_pages);
    for (const row of asList(answer[collection]).map(asObject)) rows.set(Number(row.id), row);
  }
  await Promise.all(missing().map(async (id) => rows.set(id, await api.get(`${route}/${id}`))));
  return rows;
}

/** `kept` are the settings that a save would reset. */
function contactDetails(type: string, collection: string, fields: Field[], kept: string[]): Adapter {
  return {
    name: collection,
    joins: ({ mark }, site) => mark?.type === type && hasCalendar(site),
    describe: (draft) => void draft.fields.push(...fields),

    async readMore(api, _panel, records) {
      const rows = await readRows(
        api,
        collection,
        records.map(({ id }) => id),
      );
      for (const record of records) {
        const row = rows.get(record.id)!;
        for (const { name } of fields) record.values[name] = asText(row[name]);
        // It answers with booleans, and takes only text.
        const settings = Object.entries(pick(row, kept)).map(([name, value]) => [
          name,
          typeof value === 'boolean' ? String(value) : value,
        ]);
        record.driverNotes = { ...record.driverNotes, calendar: Object.fromEntries(settings) };
      }
    },

    write(calls, request) {
      const settings = asObject(request.record?.driverNotes?.calendar);
      divert(calls, request, fields, (id, values, saved) =>
        pluginCall(`${CALENDAR}/${collection}/${id}`, { ...postSettings(request, saved), ...settings, ...values }),
      );
    },
  };
}

const REACHED_BY = [textField('phone', 'Phone'), textField('website', 'Website', 'address')];

export const venues = contactDetails(
  'tribe_venue',
  'venues',
  [
    textField('address', 'Address'),
    textField('city', 'City'),
    textField('stateprovince', 'State or province'),
    textField('zip', 'Postal code'),
    textField('country', 'Country', 'identifier'),
    ...REACHED_BY,
  ],
  ['stateprovince', 'show_map', 'show_map_link'],
);

export const organisers = contactDetails(
  'tribe_organizer',
  'organizers',
  [textField('email', 'E-mail', 'address'), ...REACHED_BY],
  [],
);
