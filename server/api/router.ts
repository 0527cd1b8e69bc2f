import { abilitiesRouter } from './abilities.ts';
import { activityRouter, inboxRouter } from './activity.ts';
import { agentsRouter } from './agents.ts';
import { approvalsRouter } from './approvals.ts';
import { choices } from './choices.ts';
import { clientsRouter } from './clients.ts';
import { contentRouter } from './content.ts';
import { csv } from './csv.ts';
import { databaseRouter } from './database.ts';
import { demoRouter } from './demo.ts';
import { doctorRouter } from './doctor.ts';
import { fileNamed } from './file-names.ts';
import { historyRouter } from './history.ts';
import { importsRouter } from './imports.ts';
import { libraryRouter } from './library.ts';
import { mirrorRouter } from './mirror.ts';
import { putBackRouter } from './put-back.ts';
import { pagesRouter } from './pages.ts';
import { reviewRouter } from './review.ts';
import { settingsRouter } from './settings.ts';
import { setupRouter } from './setup.ts';
import { siteStateRouter } from './site-state.ts';
import { sitesRouter } from './sites.ts';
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
