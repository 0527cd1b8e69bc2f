import { z } from 'zod';
import { tidyClients } from '../clients/clients.ts';
import { Problem } from '../common/problem.ts';
import type { Core } from '../core.ts';
import type { Connection, SiteHealth } from '../sites/connection.ts';
import type { Abilities } from '../sites/site.ts';
import { isReadOnly } from '../tools/site-tools.ts';
import { procedure, router } from './trpc.ts';

export interface SiteSummary extends Pick<Connection, 'id' | 'name' | 'kind' | 'url'> {
  health: SiteHealth;
  abilities?: Omit<Abilities, 'tools'>;
  /** The site's own tools. Those that it does not call read-only count as writes until the admin marks them. */
  tools: { name: string; description: string; readOnly: boolean; readOnlyBySite: boolean }[];
  openWrites: number;
}

function summarise(core: Core, connection: Connection): SiteSummary {
  const { id, name, kind, url, health } = connection;
  const { tools = [], ...abilities } = connection.abilities ?? {};
  return {
    id,
    name,
    kind,
    url,
    health,
    abilities: connection.abilities && (abilities as Omit<Abilities, 'tools'>),
    tools: tools.map((tool) => ({
      name: tool.name,
      description: tool.description,
      readOnly: isReadOnly(connection, tool),
      readOnlyBySite: tool.readOnly,
    })),
    openWrites:
      core.store.get<{ total: number }>('SELECT count(*) AS total FROM writes WHERE open AND site_id = ?', id)?.total ??
      0,
  };
}

const named = z.object({ site: z.string() });

export const sitesRouter = router({
  list: procedure.query(({ ctx: { core } }) => core.sites.list().map((connection) => summarise(core, connection))),

  /** Runs the checks on details that have not been saved. */
  checkFile: procedure
    .input(z.object({ file: z.unknown() }))
    .mutation(({ ctx: { core }, input }) => core.sites.check(input.file)),

  check: procedure
    .input(named)
    .mutation(({ ctx: { core }, input }) => core.sites.recheck(core.sites.named(input.site))),

  /** Also fetches the schemas, for which WIZZO may make and remove an empty record. `replacing` names a site to update. */
  add: procedure
    .input(z.object({ file: z.unknown(), replacing: z.string().optional() }))
    .mutation(async ({ ctx: { core }, input }) => {
      const replaced = input.replacing === undefined ? undefined : core.sites.named(input.replacing);
      return summarise(core, await core.sites.add(input.file, replaced?.id));
    }),

  /** Its agents, queue and history go with it, so writes that are still open need `discardWrites`. */
  remove: procedure
    .input(named.extend({ discardWrites: z.boolean().optional() }))
    .mutation(async ({ ctx: { core }, input }) => {
      const { id, name, openWrites } = summarise(core, core.sites.named(input.site));
      if (openWrites > 0 && !input.discardWrites) {
        throw new Problem(
          'site_has_open_writes',
          `"${name}" has ${openWrites} open writes, which would be lost. Approve or reject them first.`,
          { name, count: openWrites },
        );
      }
      await core.sites.remove(id);
      tidyClients(core);
      return { removed: name };
    }),

  markReadOnly: procedure
    .input(named.extend({ tool: z.string(), readOnly: z.boolean() }))
    .mutation(({ ctx: { core }, input }) => {
      const connection = core.sites.named(input.site);
      const others = ((connection.preferences.readOnlyTools ?? []) as string[]).filter((name) => name !== input.tool);
      connection.setPreferences({ readOnlyTools: input.readOnly ? [...others, input.tool] : others });
    }),
});
