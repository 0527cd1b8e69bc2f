import { z } from 'zod';
import { openDatabase } from '../../sql/index.ts';
import type { SiteDatabase } from '../../sql/site-database.ts';
import type { Driver, DriverContext } from '../contract/driver.ts';
import type { Site } from '../contract/site.ts';
import { wizzo } from '../wizzo/index.ts';
import { wordpress } from '../wordpress/index.ts';

/** The one place that knows which kinds of site there are. An unknown address is tried in this order. */
const DRIVERS = [wordpress, wizzo] as const;

type FileSchema = (typeof DRIVERS)[number]['file'];
export type SiteFile = z.output<FileSchema>;
export type SiteFileInput = z.input<FileSchema>;

export const drivers = new Map<SiteFile['kind'], Driver>(
  DRIVERS.map((driver) => [driver.file.shape.kind.value, driver]),
);

const kinds = [...drivers.keys()].map((kind) => `"${kind}"`).join(' or ');

export const siteFile = z.discriminatedUnion('kind', DRIVERS.map(({ file }) => file) as [FileSchema, ...FileSchema[]], {
  error: ({ code }) => (code === 'invalid_union' ? `must be ${kinds}, in small letters` : undefined),
});

export interface OpenSite {
  site: Site;
  database?: SiteDatabase;
  close(): Promise<void>;
}

export function openSite(file: SiteFile, memory: Omit<DriverContext, 'database'>): OpenSite {
  const database = file.database && openDatabase(file.database);
  const site = drivers.get(file.kind)!.connect(file, { ...memory, database });
  return {
    site,
    database,
    // In this order: a driver may remove its rows as it closes.
    close: () => site.close().finally(() => database?.close()),
  };
}
