import { decodeHTML } from 'entities';
import { batches } from '../../../../../common/pacing/batches.ts';
import { asList, asObject, asText, type Json, type JsonObject, pick } from '../../../../../common/json.ts';
import type { Field, Fields, Panel, SiteRecord } from '../../../../contract/panel.ts';
import { fieldsOf, isEmpty } from '../../../../contract/values.ts';
import type { RestApi } from '../../../rest/rest-api.ts';
import { dateTraits } from '../../../schema/fields.ts';
import { shapeOf } from '../../../schema/shape.ts';
import { instantOf, siteTime, wallClock, withOffset, type Zone } from '../../../times.ts';
import { invalidValue } from '../../../writing/spelling.ts';
import type { Adapter } from '../../adapter.ts';
import { divert, pluginCall } from '../own-routes.ts';
import { CALENDAR, hasCalendar, PER_PAGE, postSettings, spaced, textField } from './calendar.ts';

const ROUTE = `${CALENDAR}/events`;
const DATES = ['start_date', 'end_date'] as const;
const DETAILS = [...DATES, 'all_day', 'venue', 'organizers', 'cost', 'website', 'featured'];
/** Settings that a save would reset. */
const KEPT = ['timezone', 'show_map', 'show_map_link', 'hide_from_listings', 'sticky'];
/** The plugin keeps past events out of every list whose query does not mention their dates. This search excludes none. */
const PAST_TOO = '-_EventStartDate';

function detailFields(zone: Zone): Field[] {
  const date = { type: 'date', role: 'identifier', required: true, ...dateTraits(zone) } as const;
  const link = { type: 'reference', role: 'record' } as const;
  return [
    { name: 'start_date', label: 'Starts', ...date },
    { name: 'end_date', label: 'Ends', ...date },
    { name: 'all_day', label: 'All day', type: 'boolean', role: 'choice' },
    { name: 'venue', label: 'Venue', ...link, references: 'tribe_venue' },
    { name: 'organizers', label: 'Organisers', ...link, references: 'tribe_organizer', multiple: true },
    { ...textField('cost', 'Cost', 'identifier'), hint: 'As visitors see it, with its currency sign.' },
    textField('website', 'Website', 'address'),
    { name: 'featured', label: 'Featured', type: 'boolean', role: 'choice' },
  ];
}

/** An event has a time zone of its own, such as "Europe/Paris" or "UTC+5.5". */
function zoneOf(panel: Panel, record: SiteRecord | undefined): Zone {
  const name = asText(asObject(record?.driverNotes?.calendar).timezone);
  const [isOffset, hours, minutes] = /^UTC([+-][\d.]+)?(?::(\d\d))?$/.exec(name) ?? [];
  if (!isOffset) return name ? { name, offsetHours: 0 } : shapeOf(panel).zone;
  return { name: '', offsetHours: Number(hours ?? 0) + (Number(minutes ?? 0) / 60) * (name.includes('-') ? -1 : 1) };
}

const idsOf = (linked: Json | undefined): number[] => [linked ?? []].flat().map((one) => Number(asObject(one).id));

function detailsOf(row: JsonObject): Fields {
  const dateOf = (name: string): Json =>
    row[name] ? withOffset(asText(row[name]).replace(' ', 'T'), asText(row[`utc_${name}`]).replace(' ', 'T')) : null;
  return {
    start_date: dateOf('start_date'),
    end_date: dateOf('end_date'),
    all_day: row.all_day === true,
    venue: idsOf(row.venue)[0] ?? 0,
    organizers: idsOf(row.organizer),
    cost: decodeHTML(asText(row.cost)),
    // One that never had a website answers with its own address.
    website: row.website === row.url ? '' : decodeHTML(asText(row.website)),
    featured: row.featured === true,
  };
}

async function readRows(api: RestApi, records: SiteRecord[]): Promise<JsonObject[]> {
  const query = { status: 'publish,future,draft,pending,private', starts_after: '1900-01-01', per_page: PER_PAGE };
  const groups = records.length > 1 ? batches(records, PER_PAGE) : [];
  const pages = await Promise.all(
    groups.map((group) => api.get(ROUTE, { ...query, include: group.map(({ id }) => id).join() })),
  );
  const listed = new Map(pages.flatMap(({ events }) => asList(events).map(asObject)).map((row) => [row.id, row]));
  return Promise.all(records.map(async ({ id }) => listed.get(id) ?? api.get(`${ROUTE}/${id}`)));
}

function planDates(fields: Fields, stored: Fields, zone: Zone): void {
  const after = { ...stored, ...fields };
  if (![...DATES, 'all_day'].some((name) => name in fields)) return;
  for (const [name, clock] of [
    ['start_date', '00:00:00'],
    ['end_date', '23:59:59'],
  ] as const) {
    if (!after[name]) throw invalidValue(name, 'is needed: an event without dates is a "page not found"');
    const day = asText(after[name]).slice(0, 10);
    if (after.all_day) after[name] = fields[name] = siteTime(`${day}T${clock}`, zone);
  }
  if (instantOf(asText(after.end_date), zone) < instantOf(asText(after.start_date), zone))
    throw invalidValue('end_date', `is before start_date (${asText(after.start_date)}). Give both`);
}

/** The Events Calendar's dates, venue and the like, which `/wp/v2` shows on some sites only, and never keeps in step. */
export const events: Adapter = {
  name: 'events',
  joins: ({ mark }, site) => mark?.type === 'tribe_events' && hasCalendar(site),

  describe({ fields, shape }, { properties }) {
    fields.push(...detailFields(shape.zone));
    shape.cells = ['title', 'status', 'start_date'];
    const canUnlink = '_EventVenueID' in asObject(asObject(properties.meta).properties);
    shape.facts.events = { canUnlink };
  },

  reader: {
    page: (api, route, query) => api.page(route, { ...query, search: `${query.search ?? ''} ${PAST_TOO}`.trim() }),
  },

  async readMore(api, _panel, records) {
    for (const [at, row] of (await readRows(api, records)).entries()) {
      const record = records[at]!;
      Object.assign(record.values, detailsOf(row));
      record.driverNotes = { ...record.driverNotes, calendar: pick(row, KEPT) };
    }
  },

  forecast({ operation, cautions }, { panel, record }) {
    if (!('fields' in operation)) return;
    const { fields } = operation;
    planDates(fields, record?.values ?? {}, zoneOf(panel, record));
    if (!record || shapeOf(panel).facts.events?.canUnlink || !('venue' in fields)) return;
    if (record.values.venue && !fields.venue)
      throw invalidValue('venue', "can be changed here, but taken away only in WordPress's admin");
    if (!record.values.venue && fields.venue)
      cautions.push({ code: 'partly_undoable', message: 'Undo cannot take the venue away again.', fields: ['venue'] });
  },

  write(calls, request) {
    const { panel, record } = request;
    const [{ body }] = calls;
    if (body.venue === 0 && record?.values.venue) body.meta = { ...asObject(body.meta), _EventVenueID: [] };
    const own = [...fieldsOf(panel.schema).values()].filter(({ name }) => DETAILS.includes(name));
    divert(calls, request, own, (id, values, saved) => {
      const { venue, organizers, ...details } = { ...pick(record?.values ?? {}, DETAILS), ...values };
      const zone = zoneOf(panel, record);
      for (const name of DATES) {
        if (isEmpty(details[name])) delete details[name];
        else details[name] = spaced(wallClock(instantOf(asText(details[name]), zone), zone));
      }
      const { timezone, ...settings } = asObject(record?.driverNotes?.calendar);
      return pluginCall(`${ROUTE}/${id}`, {
        ...postSettings(request, saved),
        ...settings,
        ...details,
        timezone: timezone || undefined,
        // Left out, the venues stay, and there may be several.
        venue: ('venue' in values && venue) || undefined,
        organizer: organizers,
      });
    });
  },
};
