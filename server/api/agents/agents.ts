import { z } from 'zod';
import { type Agent, hasExpired, MODES, READ_MORE, toolNamedBy } from '../../agents/agent.ts';
import { MAX_PLAYBOOK_LENGTH } from '../../agents/memory.ts';
import { tidyClients } from '../../clients/clients.ts';
import { Problem } from '../../common/problem.ts';
import { unknownName } from '../../common/input/suggest.ts';
import { displayName } from '../../common/input/validate.ts';
import type { Core } from '../../core.ts';
import type { Connection } from '../../sites/registry/connection.ts';
import { id, namedSite, procedure, router } from '../trpc.ts';

const MEMORIES_SHOWN = 500;

const powers = z.object({
  mode: z.enum(MODES).optional(),
  /** Null allows every tool, and an empty list none. */
  allowedTools: z.array(z.string()).max(1000).nullish(),
  sql: z.boolean().optional(),
  expiresAt: z.int().nullish(),
});

function requireKnownTools(core: Core, connection: Connection, entries: string[] | null | undefined): void {
  const names = core.toolbox.known(connection).map((tool) => tool.name);
  for (const entry of entries ?? []) {
    if (entry.includes('*'))
      throw new Problem('wildcard_tool', `"${entry}" has a wildcard, which matches nothing. Name each tool.`, {
        name: entry,
      });
    if (!names.includes(entry) && !names.includes(toolNamedBy(entry))) throw unknownName('tool', entry, names);
  }
}

function withSite(core: Core, agent: Agent): Agent & { site: string } {
  return { ...agent, site: core.sites.get(agent.siteId).name };
}

/** An agent is given by its id, or by the name of a live one. */
const agentRef = z.object({ agent: z.union([id, z.string()]) });

function findAgent(core: Core, agent: number | string): Agent {
  return typeof agent === 'number' ? core.agents.get(agent) : core.agents.named(agent);
}

export const agentsRouter = router({
  list: procedure.query(({ ctx: { core } }) =>
    core.agents.list().map((agent) => ({
      ...withSite(core, agent),
      toolNames: agent.allowedTools?.map(toolNamedBy) ?? null,
      isExpired: hasExpired(agent),
      /** Those that revoking it would reject. */
      unsentWrites: core.writes.stored.counts.unsentWritesOfAgent(agent.id),
    })),
  ),

  /** The tools that an agent of the site can be allowed. */
  tools: procedure.input(namedSite).query(({ ctx: { core }, input }) => {
    const connection = core.sites.named(input.site);
    return core.toolbox
      .known(connection)
      .filter((tool) => tool.name !== READ_MORE && tool.available?.(connection) !== false)
      .map(({ name, description, effect, needsSql = false }) => ({ name, description, effect, needsSql }));
  }),

  add: procedure.input(powers.extend({ name: displayName, site: z.string() })).mutation(({ ctx: { core }, input }) => {
    const connection = core.sites.named(input.site);
    requireKnownTools(core, connection, input.allowedTools);
    const { agent, token } = core.agents.add({ ...input, siteId: connection.id });
    return { token, ...withSite(core, agent) };
  }),

  update: procedure.input(powers.extend(agentRef.shape)).mutation(({ ctx: { core }, input: { agent, ...changes } }) => {
    const found = findAgent(core, agent);
    const added = changes.allowedTools?.filter((entry) => !found.allowedTools?.includes(entry));
    requireKnownTools(core, core.sites.get(found.siteId), added);
    return withSite(core, core.agents.update(found.id, changes));
  }),

  revoke: procedure.input(agentRef).mutation(({ ctx: { core }, input }) => {
    const agent = core.agents.revoke(findAgent(core, input.agent).id);
    tidyClients(core);
    return withSite(core, agent);
  }),

  details: procedure.input(agentRef).query(({ ctx: { core }, input }) => {
    const agent = findAgent(core, input.agent);
    const { counts } = core.writes.stored;
    return {
      maxPlaybookLength: MAX_PLAYBOOK_LENGTH,
      playbook: core.memory.briefing(agent.id).playbook ?? '',
      notes: core.memory.list(agent.id, 'work', { limit: MEMORIES_SHOWN }),
      feedback: core.memory.list(agent.id, 'feedback', { limit: MEMORIES_SHOWN }),
      runs: core.runs.recent(agent.id, (runId) => counts.pendingWritesOfRun(runId) > 0),
    };
  }),

  setPlaybook: procedure
    .input(agentRef.extend({ playbook: z.string().max(MAX_PLAYBOOK_LENGTH) }))
    .mutation(({ ctx: { core }, input }) => core.memory.setPlaybook(findAgent(core, input.agent).id, input.playbook)),

  forget: procedure
    .input(agentRef.extend({ kind: z.enum(['work', 'feedback']), key: z.string() }))
    .mutation(({ ctx: { core }, input }) =>
      core.memory.set(findAgent(core, input.agent).id, input.kind, input.key, ''),
    ),
});
