import { z } from 'zod';
import { tidyClients } from '../../clients/clients.ts';
import { isObject } from '../../common/json.ts';
import { Problem } from '../../common/problem.ts';
import type { Core } from '../../core.ts';
import type { Capabilities } from '../../sites/contract/site.ts';
import type { Connection } from '../../sites/registry/connection.ts';
import type { Health } from '../../sites/registry/health.ts';
import { withBlankSecrets, withSavedSecrets } from '../../sites/registry/saved-secrets.ts';
import { hasSql } from '../../sites/registry/site-sql.ts';
import { isReadOnly } from '../../tools/site-tools.ts';
import { authorisationsOf } from './authorised.ts';
import { namedSite, procedure, router } from '../trpc.ts';

export interface SiteSummary extends Pick<Connection, 'id' | 'name' | 'kind' | 'url'> {
  health: Health;
  /** Null without one, and missing where that is not known. */
  database?: Health | null;
  capabilities?: Omit<Capabilities, 'tools' | 'abilities'>;
  /** The site's own tools. Those that it does not call read-only count as writes until the admin marks them. */
  tools: { name: string; description: string; readOnly: boolean; readOnlyBySite: boolean }[];
  hasAbilities: boolean;
  hasSql: boolean;
  openWrites: number;
}

function databaseOf(connection: Connection): SiteSummary['database'] {
  const { hasDatabase, databaseHealth } = connection;
  if (hasDatabase !== null) return hasDatabase ? databaseHealth : null;
  return databaseHealth.state === 'unknown' ? undefined : databaseHealth;
}

function summarise(core: Core, connection: Connection): SiteSummary {
  const { id, name, kind, url, health } = connection;
  const { tools = [], abilities, ...capabilities } = connection.capabilities ?? {};
  return {
    id,
    name,
    kind,
    url,
    health,
    database: databaseOf(connection),
    capabilities: connection.capabilities && (capabilities as Omit<Capabilities, 'tools' | 'abilities'>),
    tools: tools.map((tool) => ({
      name: tool.name,
      description: tool.description,
      readOnly: isReadOnly(connection, tool),
      readOnlyBySite: tool.readOnly,
    })),
    hasAbilities: abilities !== undefined,
    hasSql: hasSql(connection),
    openWrites: core.writes.stored.counts.openWritesOfSite(id),
  };
}

const entered = z.object({
  file: z.unknown(),
  /** Names a site to update, whose saved secrets stand in for those given as ''. */
  replacing: z.string().optional(),
  /** An approved WordPress login, in place of `user` and `password`. */
  authorisation: z.string().optional(),
});

function completed(core: Core, { file, replacing, authorisation }: z.output<typeof entered>): unknown {
  if (!isObject(file)) return file;
  const given = authorisation ? { ...file, ...authorisationsOf(core).loginFor(authorisation, file.url) } : file;
  return replacing === undefined ? given : withSavedSecrets(given, core.sites.named(replacing).fileIfKept ?? {});
}

function replacedId(core: Core, { replacing }: z.output<typeof entered>): number | undefined {
  return replacing === undefined ? undefined : core.sites.named(replacing).id;
}

export const sitesRouter = router({
  list: procedure.query(({ ctx: { core } }) => core.sites.list().map((connection) => summarise(core, connection))),

  /** What was saved, without its secrets. Null where it can no longer be unsealed. */
  details: procedure.input(namedSite).query(({ ctx: { core }, input }) => {
    const file = core.sites.named(input.site).fileIfKept;
    return file ? withBlankSecrets(file) : null;
  }),

  /** Runs the checks on details that have not been saved. */
  checkFile: procedure
    .input(entered)
    .mutation(({ ctx: { core }, input }) => core.sites.check(completed(core, input), replacedId(core, input))),

  check: procedure
    .input(namedSite)
    .mutation(({ ctx: { core }, input }) => core.sites.recheck(core.sites.named(input.site))),

  /** Also fetches the schemas, for which WIZZO may make and remove an empty record. */
  add: procedure.input(entered).mutation(async ({ ctx: { core }, input }) => {
    const connection = await core.sites.add(completed(core, input), replacedId(core, input));
    if (input.authorisation) authorisationsOf(core).forget(input.authorisation);
    return summarise(core, connection);
  }),

  /** Learns the panels that were added since, as `add` does. */
  refreshPanels: procedure.input(namedSite).mutation(async ({ ctx: { core }, input }) => {
    const connection = core.sites.named(input.site);
    const panels = await connection.panels(true);
    await connection.learnPanels();
    return { panels: panels.length };
  }),

  /** Its agents, queue and history go with it, so writes that are still open need `discardWrites`. */
  remove: procedure
    .input(namedSite.extend({ discardWrites: z.boolean().optional() }))
    .mutation(async ({ ctx: { core }, input }) => {
      const { id, name, openWrites } = summarise(core, core.sites.named(input.site));
      if (openWrites > 0 && !input.discardWrites) {
        throw new Problem(
          'site_has_open_writes',
          `"${name}" has ${openWrites} open writes, which would be lost. Approve or reject them first.`,
          { name, count: openWrites },
        );
      }
      const loginKept = await core.sites.remove(id);
      tidyClients(core);
      return { removed: name, loginKept: loginKept?.toJSON() };
    }),

  markReadOnly: procedure
    .input(namedSite.extend({ tool: z.string(), readOnly: z.boolean() }))
    .mutation(({ ctx: { core }, input }) => {
      const connection = core.sites.named(input.site);
      const others = ((connection.preferences.readOnlyTools ?? []) as string[]).filter((name) => name !== input.tool);
      connection.setPreferences({ readOnlyTools: input.readOnly ? [...others, input.tool] : others });
    }),
});
