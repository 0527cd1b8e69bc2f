import { InvalidArgumentError, Option, type Command } from 'commander';
import { MODES, toolNamedBy, type Agent, type Mode } from '../../agents/agent.ts';
import { DAY } from '../../common/time.ts';
import { action } from '../action.ts';
import { wholeNumber } from '../arguments.ts';
import { listing, warn, when } from '../output.ts';

interface AddOptions {
  site: string;
  mode?: Mode;
  allow?: string[];
  sql?: boolean;
  days?: number;
}

const MAX_DAYS = 36_500;

/** An empty list is most likely an unset shell variable, and must not be read as "allow everything". */
function toolNames(text: string, earlier: string[] = []): string[] {
  const names = text.split(/[\s,]+/).filter(Boolean);
  if (names.length === 0) throw new InvalidArgumentError('Name at least one tool, or leave --allow out to allow all.');
  return [...earlier, ...names];
}

function tokenDays(text: string): number {
  if (wholeNumber(text) > MAX_DAYS)
    throw new InvalidArgumentError(`Give ${MAX_DAYS} at most, or leave --days out for no expiry.`);
  return Number(text);
}

function stateOf({ revokedAt, switchedOffAt, expiresAt }: Agent): string {
  if (revokedAt !== null) return 'revoked';
  if (switchedOffAt !== null) return 'switched off';
  return expiresAt === null ? 'active' : `${expiresAt > Date.now() ? 'until' : 'expired'} ${when(expiresAt)}`;
}

export function addAgentCommands(program: Command): void {
  const agent = program.command('agent').description('make and revoke the tokens that AI clients use');

  agent
    .command('add <name>')
    .description('make an agent, and show its token this once')
    .requiredOption('--site <name>', 'the one site that it works on')
    .addOption(new Option('--mode <mode>', 'approve_writes unless given').choices(MODES))
    .option('--allow <tools>', 'only these tools, separated by commas', toolNames)
    .option('--sql', 'also allow read-only SQL')
    .option('--days <number>', 'let the token expire', tokenDays)
    .action(
      action({ needsPerson: true }, async ({ api }, name: string, { site, mode, allow, sql, days }: AddOptions) => {
        const expiresAt = days && Date.now() + days * DAY;
        const added = await api.agents.add.mutate({ name, site, mode, allowedTools: allow, sql, expiresAt });
        const tools = allow && !sql ? await api.agents.tools.query({ site }) : [];
        for (const tool of tools)
          if (tool.needsSql && allow?.map(toolNamedBy).includes(tool.name))
            warn(`${tool.name} stays closed to this agent, since it also needs --sql.`);
        return {
          json: added,
          text: `Made "${added.name}" for ${added.site}, in mode ${added.mode}. Its token is shown only now:\n\n  ${added.token}`,
        };
      }),
    );

  agent
    .command('list')
    .description('list the agents')
    .action(
      action({}, async ({ api }) => {
        const agents = await api.agents.list.query();
        const rows = agents.map((each) => [
          each.name,
          each.site,
          each.mode,
          stateOf(each),
          when(each.lastUsedAt),
          `${each.allowedTools ? each.allowedTools.join(', ') || 'none' : 'all'}${each.sql ? ', with SQL' : ''}`,
        ]);
        return {
          json: agents,
          text: listing(['NAME', 'SITE', 'MODE', 'TOKEN', 'LAST USED', 'TOOLS'], rows, 'There are no agents yet.'),
        };
      }),
    );

  agent
    .command('revoke <name>')
    .description("end an agent's access at once")
    .action(
      action({}, async ({ api }, name: string) => {
        const revoked = await api.agents.revoke.mutate({ agent: name });
        return { json: revoked, text: `Revoked "${revoked.name}".` };
      }),
    );
}
