import type { JsonObject } from '../../common/json.ts';
import type { CallOperation, Outcome } from '../contract/operation.ts';
import type { Panel } from '../contract/panel.ts';
import type { Site } from '../contract/site.ts';
import type { SiteHttp } from '../http/site-http.ts';
import { checkSite } from './checks.ts';
import { forecast } from './forecast.ts';
import type { Gateway } from './gateway.ts';
import { CAPTION_PARTS, KEYS } from './guesses.ts';
import { KnownPanels } from './known-panels.ts';
import { WizzoMedia } from './media/wizzo-media.ts';
import { withNewId } from './outcomes.ts';
import { withOptionKeys } from './records/filters.ts';
import { readRecords } from './records/records.ts';
import { newestFirst } from './records/rows.ts';
import { send } from './send.ts';
import { queryRows, wasCut } from './sql/query-answer.ts';
import { recordFeed } from './sync/feeds.ts';

/** Everything that the two ways into WIZZO share. */
export function wizzoSite(gateway: Gateway, http: SiteHttp, described: () => Panel[]): Site {
  const panels = new KnownPanels(gateway, described);
  const media = new WizzoMedia(gateway, http, panels);

  return {
    pace: { batchSize: 1, lanes: 4 },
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
    send: (requests, guard) => Promise.all(requests.map((request) => send(gateway, panels, request, guard))),

    async callTool({ tool, arguments: args }: CallOperation, guard): Promise<Outcome> {
      const outcome = await gateway.tools.write(tool, args, guard);
      // Nothing of a site's own tool can be looked for, so its own no stands.
      if (outcome.state === 'errored' && outcome.problem.code === 'refused_by_site')
        return { ...outcome, state: 'refused' };
      return tool === 'generate_image' ? withNewId(outcome, KEYS.storageId) : outcome;
    },
    async forwardSql(sql): Promise<JsonObject> {
      const answer = await gateway.tools.read('db_query', { sql });
      const rows = queryRows(answer);
      return { rows, truncated: wasCut(answer, rows) };
    },
    claim: gateway.claim?.bind(gateway),
    notifyAdmin: (message) => gateway.notifyAdmin(message),

    close: () => gateway.close().finally(() => http.close()),
  };
}
