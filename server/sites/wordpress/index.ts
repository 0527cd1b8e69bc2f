import { Problem } from '../../common/problem.ts';
import { unknownName } from '../../common/input/suggest.ts';
import type { DriverContext, Driver } from '../contract/driver.ts';
import type { PanelAddress } from '../contract/panel.ts';
import type { Site } from '../contract/site.ts';
import { isEmpty } from '../contract/values.ts';
import { LANES } from '../http/site-http.ts';
import { callAbility, listAbilities } from './abilities.ts';
import { revisionsAt } from './adapters/posts/revisions.ts';
import { check } from './login/check.ts';
import { discoverWordPress } from './login/discover.ts';
import { revokeOwnPassword } from './login/own-password.ts';
import { MEDIA_ROUTE } from './media/media-item.ts';
import { createMediaStore } from './media/media.ts';
import { newestIds, recordReader } from './records.ts';
import { RestApi } from './rest/rest-api.ts';
import { listRows } from './rows.ts';
import { catalogueReader, currentUser, zoneReader } from './schema/catalogue.ts';
import { describePanel } from './schema/describe.ts';
import { type WordPressFile, wordpressFile } from './site-file.ts';
import { recordFeed } from './sync/record-feed.ts';
import { BATCH_SIZE } from './writing/call-sender.ts';
import { readDependants } from './writing/dependants.ts';
import { forecast } from './writing/forecast.ts';
import { inspect, readUndoData } from './writing/preparing.ts';
import { RecordWriter } from './writing/record-writer.ts';

/** But for its revisions, a WordPress panel is one list of records, so these could only be ignored. */
function refuseSubPages({ page, formPage, params }: PanelAddress): void {
  const given = Object.entries({ page, form_page: formPage, params }).filter(([, value]) => !isEmpty(value));
  if (given.length === 0) return;
  const names = given.map(([name]) => name);
  const message = `WordPress panels take no ${names.join(' or ')}. Leave that out; list_rows narrows a list by filters.`;
  throw new Problem('invalid_input', message, { faults: names.map((name) => `${name}: is not used on WordPress`) });
}

function connect(file: WordPressFile, { notes, allowedHosts }: DriverContext): Site {
  const api = new RestApi(file, notes);
  const catalogue = catalogueReader(api);
  const writer = new RecordWriter(api);
  const presentZone = zoneReader(api);
  return {
    media: createMediaStore(api, catalogue, allowedHosts),
    check: () => check(api, () => catalogue(0)),

    async ping() {
      await currentUser(api, 'id');
    },

    async capabilities() {
      const site = await catalogue();
      const { user, title, zone, resources } = site;
      const abilities = await listAbilities(api, site);
      const hasMedia = resources.some(({ route }) => route === MEDIA_ROUTE);
      return {
        // With everything that cached schemas rely on.
        identity: [
          user.id,
          ...user.roles,
          user.filtersHtml ? 'filtered' : 'unfiltered',
          zone.name || zone.offsetHours,
        ].join(' '),
        title,
        exactReads: true,
        forwardsSql: false,
        probesForms: false,
        media: hasMedia ? { captionParts: ['title', 'description', 'alt'] } : null,
        generatesImages: false,
        tools: [],
        abilities: abilities.length > 0 ? abilities : undefined,
      };
    },

    listPanels: async () => (await catalogue()).resources.map(({ name, title }) => ({ name, title })),

    async describePanel(address) {
      const { panel } = address;
      const site = await catalogue();
      const resource = site.resources.find(({ name }) => name === panel);
      if (!resource)
        throw unknownName(
          'panel',
          panel,
          site.resources.map(({ name }) => name),
        );
      const revisions = revisionsAt(resource, address);
      if (!revisions) refuseSubPages(address);
      return describePanel(api, revisions ?? resource, { ...site, zone: await presentZone() });
    },

    listRows: (panel, query) => listRows(api, panel, query),
    readRecords: recordReader(api),
    newestIds: (panel) => newestIds(api, panel),
    feed: (panel) => recordFeed(api, panel),
    forecast: (request) => forecast(request, api.now()),
    inspect: (requests) => inspect(api, catalogue, requests),
    readUndoData: (requests) => readUndoData(api, requests),
    readDependants: (requests) => readDependants(api, catalogue, requests),
    send: (requests, guard) => writer.send(requests, guard),
    callTool: (operation, guard) => callAbility(api, operation, guard),
    close: () => api.http.close(),
  };
}

export const wordpress: Driver<typeof wordpressFile> = {
  file: wordpressFile,
  pace: { batchSize: BATCH_SIZE, lanes: LANES.write },
  async discover({ href }) {
    const found = await discoverWordPress(href);
    if (!found.isWordPress) return undefined;
    return { url: found.url, statedHome: found.statedHome, title: found.title, problem: found.problem };
  },
  connect,
  revokeLogin: revokeOwnPassword,
};
