import type { DriverContext } from '../contract/driver.ts';
import type { Site } from '../contract/site.ts';
import type { SiteHttp } from '../http/site-http.ts';
import { callTool } from './writing/call-tool.ts';
import { checkSite } from './checks/checks.ts';
import { forecast } from './writing/forecast.ts';
import type { Gateway } from './gateway.ts';
import { CAPTION_PARTS } from './guesses.ts';
import { KnownPanels } from './schema/known-panels.ts';
import { WizzoMedia } from './media/wizzo-media.ts';
import { withOptionKeys } from './records/filters.ts';
import { readRecords } from './records/records.ts';
import { newestFirst } from './records/rows.ts';
import { send } from './writing/send.ts';
import { recordFeed } from './sync/feeds.ts';

/** Everything that the two ways into WIZZO share. */
export function wizzoSite(gateway: Gateway, http: SiteHttp, { described, allowedHosts }: DriverContext): Site {
  const panels = new KnownPanels(gateway, described);
  const media = new WizzoMedia(gateway, (url) => http.files.download(url, allowedHosts()), panels);

  return {
    media,

    check() {
      gateway.sql.forgetTables();
      const plainForms = described().filter((panel) => panel.schema.formMode === 'insert');
      return checkSite(gateway, media, plainForms.slice(0, 1));
    },
    ping: () => gateway.ping(),
    async capabilities() {
      const [{ hasMedia, ...grants }, mediaPanel] = await Promise.all([gateway.grants(), media.panel.find()]);
      return {
        ...grants,
        tablePrefix: gateway.sql.prefix,
        probesForms: true,
        media: hasMedia ? { captionParts: mediaPanel ? [...CAPTION_PARTS] : [] } : null,
      };
    },

    listPanels: () => panels.list(),
    describePanel: (address, access) => panels.describe(address, access === 'write'),
    listRows: async (panel, query) => gateway.listRows(panel, withOptionKeys(panel, query)),
    readRecords: (panel, ids) => readRecords(gateway, panel, ids),
    newestIds: async (panel) => (await gateway.listRows(panel, newestFirst())).rows.map((row) => row.id),
    feed: (panel) => recordFeed(gateway, panel),

    forecast: (request) => forecast(request, gateway.keepsUnsentFields),
    inspect: async (requests) => requests.map(() => []),
    readUndoData: async (requests) => requests.map(() => undefined),
    readDependants: async (requests) => requests.map(() => []),
    send: (requests, guard) => Promise.all(requests.map((request) => send(gateway, panels, request, guard))),

    callTool: (operation, guard) => callTool(gateway, operation, guard),

    close: () => gateway.close().finally(() => http.close()),
  };
}
