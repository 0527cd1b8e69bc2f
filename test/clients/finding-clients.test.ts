import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { CLIENT_IDS, findClient } from '../../server/clients/known-clients.ts';
import { scratchFolder } from '../support/scratch.ts';

/** Paths that end in .json are files; the others are folders. */
function computerWith(platform, paths: string[]) {
  const { path: userFolder, remove } = scratchFolder('user');
  onTestFinished(remove);
  for (const path of paths.map((relative) => join(userFolder, relative))) {
    mkdirSync(path.endsWith('.json') ? dirname(path) : path, { recursive: true });
    if (path.endsWith('.json')) writeFileSync(path, '{}');
  }
  return { platform, userFolder, env: {} };
}

const PACKAGE = 'AppData/Local/Packages/Claude_pzs8sxrjxfjjc';
const MSIX = `${PACKAGE}/LocalCache/Roaming/Claude/claude_desktop_config.json`;
const ORDINARY = 'AppData/Roaming/Claude/claude_desktop_config.json';

describe('finding clients', () => {
  it.each(['win32', 'darwin', 'linux'])('finds none on a bare %s', (platform) => {
    const computer = computerWith(platform, []);
    expect(CLIENT_IDS.filter((id) => findClient(id, computer).installed)).toEqual([]);
  });

  it.each([
    [
      'claude-desktop',
      'darwin',
      ['Library/Application Support/Claude'],
      'Library/Application Support/Claude/claude_desktop_config.json',
    ],
    ['claude-desktop', 'linux', ['.config/Claude'], '.config/Claude/claude_desktop_config.json'],
    ['claude-desktop', 'win32', ['AppData/Roaming/Claude'], ORDINARY],
    ['claude-desktop', 'win32', [PACKAGE], MSIX],
    ['claude-desktop', 'win32', [MSIX, ORDINARY], MSIX],
    ['claude-desktop', 'win32', [PACKAGE, ORDINARY], ORDINARY],
    ['claude-code', 'linux', ['.claude'], '.claude.json'],
    ['claude-code', 'win32', ['.claude.json'], '.claude.json'],
    ['cursor', 'darwin', ['.cursor'], '.cursor/mcp.json'],
    ['vscode', 'win32', ['AppData/Roaming/Code'], 'AppData/Roaming/Code/User/mcp.json'],
    ['vscode', 'linux', ['.config/Code'], '.config/Code/User/mcp.json'],
  ] as const)('finds %s on %s by %j', (id, platform, paths, file) => {
    const computer = computerWith(platform, [...paths]);
    expect(findClient(id, computer)).toMatchObject({ installed: true, file: join(computer.userFolder, file) });
  });

  it('follows the variables that move settings', () => {
    const computer = computerWith('linux', ['claude', 'xdg/Code']);
    const at = (path) => join(computer.userFolder, path);
    computer.env = { CLAUDE_CONFIG_DIR: at('claude'), XDG_CONFIG_HOME: at('xdg') };
    expect(findClient('claude-code', computer).file).toBe(at('claude/.claude.json'));
    expect(findClient('vscode', computer).file).toBe(at('xdg/Code/User/mcp.json'));
  });
});
