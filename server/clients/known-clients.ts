import { existsSync, globSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { ConfigPlace } from './config-file.ts';

export const CLIENT_IDS = ['claude-desktop', 'claude-code', 'cursor', 'vscode'] as const;
export type ClientId = (typeof CLIENT_IDS)[number];

export interface Computer {
  platform: NodeJS.Platform;
  userFolder: string;
  env: NodeJS.ProcessEnv;
}

export interface Client extends ConfigPlace {
  installed: boolean;
  /** Whether an entry names its transport. Claude Desktop knows only one, and has no key for it. */
  typed: boolean;
}

interface Location {
  file: string;
  /** The folder that the client makes when it is installed or first opened. */
  sign: string;
}

function inFolder(folder: string, ...path: string[]): Location {
  return { file: join(folder, ...path), sign: folder };
}

function settingsFolder({ platform, userFolder, env }: Computer): string {
  if (platform === 'win32') return env.APPDATA || join(userFolder, 'AppData', 'Roaming');
  if (platform === 'darwin') return join(userFolder, 'Library', 'Application Support');
  return env.XDG_CONFIG_HOME || join(userFolder, '.config');
}

/** An MSIX install reads its private copy of the settings where there is one, and otherwise the ordinary file. */
function claudeDesktopLocations(computer: Computer): Location[] {
  const name = 'claude_desktop_config.json';
  const packages = join(computer.env.LOCALAPPDATA || join(computer.userFolder, 'AppData', 'Local'), 'Packages');
  const msix = computer.platform === 'win32' ? globSync('Claude_*', { cwd: packages }).sort() : [];
  return [
    ...msix.map((folder) => inFolder(join(packages, folder), 'LocalCache', 'Roaming', 'Claude', name)),
    inFolder(join(settingsFolder(computer), 'Claude'), name),
  ];
}

const KNOWN: Record<ClientId, Omit<Client, 'file' | 'installed'> & { locations(computer: Computer): Location[] }> = {
  'claude-desktop': { label: 'Claude Desktop', section: 'mcpServers', typed: false, locations: claudeDesktopLocations },
  'claude-code': {
    label: 'Claude Code',
    section: 'mcpServers',
    typed: true,
    locations: ({ env, userFolder }) => [
      env.CLAUDE_CONFIG_DIR
        ? inFolder(env.CLAUDE_CONFIG_DIR, '.claude.json')
        : { file: join(userFolder, '.claude.json'), sign: join(userFolder, '.claude') },
    ],
  },
  cursor: {
    label: 'Cursor',
    section: 'mcpServers',
    typed: true,
    locations: ({ userFolder }) => [inFolder(join(userFolder, '.cursor'), 'mcp.json')],
  },
  vscode: {
    label: 'VS Code',
    section: 'servers',
    typed: true,
    locations: (computer) => [inFolder(join(settingsFolder(computer), 'Code'), 'User', 'mcp.json')],
  },
};

export function findClient(
  id: ClientId,
  computer: Computer = { platform: process.platform, userFolder: homedir(), env: process.env },
): Client {
  const { label, section, typed } = KNOWN[id];
  const locations = KNOWN[id].locations(computer);
  const found = locations.find(({ file }) => existsSync(file)) ?? locations.find(({ sign }) => existsSync(sign));
  return { label, section, typed, file: (found ?? (locations[0] as Location)).file, installed: found !== undefined };
}
