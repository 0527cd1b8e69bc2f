import { openDatabase } from './database/index.ts';
import type { SiteDatabase } from './database/site-database.ts';
import type { SiteFile } from './site-file.ts';
import type { DriverNotes, Site } from './site.ts';
import { createWizzoSite } from './wizzo/index.ts';
import { createWordPressSite } from './wordpress/index.ts';

export interface Driver {
  site: Site;
  database?: SiteDatabase;
  close(): Promise<void>;
}

/** The one place that knows which kinds of site there are. */
export function createDriver(file: SiteFile, notes: DriverNotes): Driver {
  const database = file.database && openDatabase(file.database);
  const context = { notes, database };
  const site = file.kind === 'wordpress' ? createWordPressSite(file, context) : createWizzoSite(file, context);
  return {
    site,
    database,
    // In this order: a driver may remove its rows as it closes.
    close: () => site.close().finally(() => database?.close()),
  };
}
