import type { Agent } from '../agents/agent.ts';
import type { Agents } from '../agents/agents.ts';
import { Problem } from '../common/problem.ts';
import { ConfigFile } from './config-file.ts';
import { CLIENT_IDS, findClient } from './known-clients.ts';
import { canStart, tokenIn } from './server-entry.ts';

export interface OwnEntry {
  name: string;
  token: string;
  canStart: boolean;
  /** Missing once its token has been ended. */
  agent: Agent | undefined;
}

export interface DataFolder {
  home: string;
  agents: Pick<Agents, 'holding'>;
}

/** What Paneldesk wrote into a client's settings for this data folder. */
export function ownEntries({ home, agents }: DataFolder, config: ConfigFile): OwnEntry[] {
  return Object.entries(config.entries).flatMap(([name, entry]) => {
    const token = tokenIn(entry, home);
    return token === undefined ? [] : { name, token, canStart: canStart(entry), agent: agents.holding(token) };
  });
}

export function removeDeadEntries(folder: DataFolder, config: ConfigFile): void {
  config.save({ remove: ownEntries(folder, config).flatMap(({ name, agent }) => (agent ? [] : name)) });
}

/** In every client. Answers why some were left, which then open nothing. */
export function removeAllDeadEntries(folder: DataFolder): Problem[] {
  return CLIENT_IDS.flatMap((id) => {
    try {
      removeDeadEntries(folder, new ConfigFile(findClient(id)));
      return [];
    } catch (error) {
      if (error instanceof Problem) return error;
      throw error;
    }
  });
}
