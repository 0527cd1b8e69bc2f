import type { Database } from './database/database.ts';
import type { Settings } from './settings.ts';

export interface Site {
  url: string;
  db: Database;
  settings: Settings;
}
