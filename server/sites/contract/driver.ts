import { z } from 'zod';
import type { Json } from '../../common/json.ts';
import type { ProblemData } from '../../common/problem.ts';
import { displayName, pastedText } from '../../common/input/validate.ts';
import { databaseSettings } from '../../sql/settings.ts';
import type { SiteDatabase } from '../../sql/site-database.ts';
import { readAddress } from '../http/address.ts';
import type { Panel } from './panel.ts';
import type { Site } from './site.ts';

/** Only the site's place is kept. The address is stored and shown in clear, and one from a client may end in `?key=TOKEN`. */
export const siteAddress = pastedText.transform((typed, context) => {
  try {
    const [{ origin, pathname }] = readAddress(typed) as [URL];
    return origin + pathname.replace(/(\/system\/mcp)?\/?$/, '');
  } catch {
    context.addIssue('must be a web address, such as https://example.com, with no user name or password in it');
    return z.NEVER;
  }
});

/** What every kind of site file holds. */
export const commonDetails = {
  name: displayName,
  url: siteAddress,
  /** Lets credentials travel unencrypted to another machine. */
  allowPlainHttp: z.boolean().optional(),
  database: databaseSettings.optional(),
};

/** Small facts that a driver keeps across restarts. They are stored encrypted, and written before `set` returns. */
export interface DriverNotes {
  get(key: string): Json | undefined;
  set(key: string, value: Json | undefined): void;
}

export interface DriverContext {
  notes: DriverNotes;
  /** The panels that this driver has described for the site, however long ago. */
  described: () => Panel[];
  /** The private hosts, beside the site's own, from which its files may be fetched. */
  allowedHosts: () => string[];
  database?: SiteDatabase;
}

/** A site that answers as the driver's CMS does. `problem` is what stands in the way of logging in. */
export type Sighting = {
  url: string;
  /** The address that the site gives as its own, which may be another. */
  statedHome?: string;
  title?: string;
  problem?: ProblemData;
};

/** The most record requests that one `send` takes, and the most requests that a site is given at once. */
export type PaceLimits = { batchSize: number; lanes: number };

/** One kind of CMS. */
export interface Driver<File extends z.ZodObject = z.ZodObject> {
  /** Its site file, with a `kind` of its own. */
  file: File;
  pace: PaceLimits;
  /** Sends no credentials. Throws a `Problem` where the address cannot be asked. */
  discover(address: URL): Promise<Sighting | undefined>;
  connect(file: z.output<File>, context: DriverContext): Site;
  /** Otherwise the site works while its database is down. */
  needsDatabase?(file: z.output<File>): boolean;
  /** Ends a login on the site, if it was made for Paneldesk and none of the files `inUse` has it too. */
  revokeLogin?(file: z.output<File>, inUse: z.output<File>[]): Promise<void>;
}
