import { abilitiesRouter } from './sites/abilities.ts';
import { activityRouter, inboxRouter } from './agents/activity.ts';
import { agentsRouter } from './agents/agents.ts';
import { approvalsRouter } from './writes/approvals.ts';
import { choices } from './writes/choices.ts';
import { clientsRouter } from './agents/clients.ts';
import { contentRouter } from './sites/content.ts';
import { csv } from './csv.ts';
import { databaseRouter } from './sites/database.ts';
import { demoRouter } from './demo.ts';
import { doctorRouter } from './doctor.ts';
import { fileNamed } from './writes/file-names.ts';
import { historyRouter } from './writes/history.ts';
import { importsRouter } from './media/imports.ts';
import { libraryRouter } from './media/library.ts';
import { mirrorRouter } from './sites/mirror.ts';
import { putBackRouter } from './writes/put-back.ts';
import { pagesRouter } from './writes/pages.ts';
import { reviewRouter } from './writes/review.ts';
import { settingsRouter } from './settings.ts';
import { setupRouter } from './sites/setup.ts';
import { siteStateRouter } from './sites/site-state.ts';
import { sitesRouter } from './sites/sites.ts';
import { eventsRouter, overview } from './status.ts';
import { router } from './trpc.ts';

export const apiRouter = router({
  overview,
  csv,
  choices,
  fileNamed,
  events: eventsRouter,
  settings: settingsRouter,
  setup: setupRouter,
  sites: sitesRouter,
  siteState: siteStateRouter,
  abilities: abilitiesRouter,
  database: databaseRouter,
  agents: agentsRouter,
  clients: clientsRouter,
  approvals: approvalsRouter,
  history: historyRouter,
  review: reviewRouter,
  pages: pagesRouter,
  putBack: putBackRouter,
  content: contentRouter,
  activity: activityRouter,
  inbox: inboxRouter,
  imports: importsRouter,
  library: libraryRouter,
  mirror: mirrorRouter,
  demo: demoRouter,
  doctor: doctorRouter,
});

export type ApiRouter = typeof apiRouter;
