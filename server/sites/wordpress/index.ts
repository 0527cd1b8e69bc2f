import type { CheckResult } from '../../common/checklist.ts';
import { Problem, toProblem } from '../../common/problem.ts';
import { unknownName } from '../../common/suggest.ts';
import type { DriverContext, Driver } from '../contract/driver.ts';
import type { Site } from '../contract/site.ts';
import { LANES } from '../http/site-http.ts';
import { autosaveCautions } from './autosaves.ts';
import { forecast } from './forecast.ts';
import { discoverWordPress } from './login/discover.ts';
import { createMediaStore } from './media/media.ts';
import { BATCH_SIZE, RecordWriter } from './record-writer.ts';
import { newestIds, recordReader } from './records.ts';
import { RestApi } from './rest/rest-api.ts';
import { listRows } from './rows.ts';
import { type Catalogue, catalogueReader, currentUser } from './schema/catalogue.ts';
import { describePanel } from './schema/describe.ts';
import { type WordPressFile, wordpressFile } from './site-file.ts';
import { recordFeed } from './sync/record-feed.ts';
import { refuseTwinTerm } from './terms.ts';

const LOGIN_FAILURES = /^(login_refused|authorization_dropped|not_application_password|application_passwords_off)$/;

async function check(api: RestApi, catalogue: () => Promise<Catalogue>): Promise<CheckResult[]> {
  const reach = { id: 'reach', title: 'The site answers', status: 'passed' } as const;
  const login = { id: 'login', title: 'WordPress accepts the application password', status: 'passed' } as const;
  const panels = { id: 'panels', title: 'This user can edit content', status: 'passed' } as const;
  const html = { id: 'unfiltered_html', title: 'Saving keeps embedded videos and scripts', status: 'passed' } as const;
  const failure = await currentUser(api, 'id').then(() => undefined, toProblem);
  if (failure) {
    const failed = { status: 'failed', problem: failure.toJSON() } as const;
    return LOGIN_FAILURES.test(failure.code) ? [reach, { ...login, ...failed }] : [{ ...reach, ...failed }];
  }
  const site = await catalogue().catch(toProblem);
  if (site instanceof Problem) return [reach, login, { ...panels, status: 'failed', problem: site.toJSON() }];
  if (!site.user.filtersHtml) return [reach, login, panels, html];
  const error =
    'WordPress removes embedded videos and scripts from any post that this user saves, so such edits always wait for approval. Connect as an editor to avoid that.';
  return [reach, login, panels, { ...html, status: 'warning', problem: { code: 'html_filtered', error } }];
}

function connect(file: WordPressFile, { notes }: DriverContext): Site {
  const api = new RestApi(file, notes);
  const catalogue = catalogueReader(api);
  const writer = new RecordWriter(api, notes);
  return {
    pace: { batchSize: BATCH_SIZE, lanes: LANES.write },
    media: createMediaStore(api, catalogue, notes),
    check: () => check(api, () => catalogue(0)),

    async ping() {
      await currentUser(api, 'id');
    },

    async capabilities() {
      const { user, title, zone, resources } = await catalogue();
      const hasMedia = resources.some(({ family }) => family === 'media');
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
      };
    },

    listPanels: async () => (await catalogue()).resources.map(({ name, title }) => ({ name, title })),

    async describePanel({ panel }) {
      const site = await catalogue();
      const resource = site.resources.find(({ name }) => name === panel);
      if (!resource)
        throw unknownName(
          'panel',
          panel,
          site.resources.map(({ name }) => name),
        );
      return describePanel(api, resource, site);
    },

    listRows: (panel, query) => listRows(api, panel, query),
    readRecords: recordReader(api),
    newestIds: (panel) => newestIds(api, panel),
    feed: (panel) => recordFeed(api, panel),
    forecast: (request) => forecast(request, api.now()),
    async inspect(requests) {
      for (const { panel, operation } of requests)
        if (operation.kind === 'insert') await refuseTwinTerm(api, panel, operation.fields);
      return autosaveCautions(api, requests);
    },
    readUndoData: async (requests) => requests.map(() => undefined),
    send: (requests) => writer.send(requests),
    close: () => api.http.close(),
  };
}

export const wordpress: Driver<typeof wordpressFile> = {
  file: wordpressFile,
  async discover({ href }) {
    const found = await discoverWordPress(href);
    return found.isWordPress ? { url: found.url, title: found.title, problem: found.problem } : undefined;
  },
  connect,
};
