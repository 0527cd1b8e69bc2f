import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { findClient, type ClientId } from '../../server/clients/known-clients.ts';
import { scratchFolder } from './scratch.ts';

/** The variables by which programs find a user's settings, all leading into `folder`. */
export const userEnvironment = (folder: string) => ({
  HOME: folder,
  USERPROFILE: folder,
  APPDATA: join(folder, 'AppData', 'Roaming'),
  LOCALAPPDATA: join(folder, 'AppData', 'Local'),
  XDG_CONFIG_HOME: join(folder, '.config'),
  CLAUDE_CONFIG_DIR: join(folder, '.claude'),
});

/** A user's folder with no AI client in it. A server that is given `env` cannot reach this machine's real clients. */
export function scratchUser(name = 'דנה כהן') {
  const { path, remove } = scratchFolder('user');
  const folder = join(path, name);
  mkdirSync(folder);
  const env = userEnvironment(folder);
  return {
    folder,
    env,
    remove,
    /** Makes the folder that the client would, and answers where its settings belong. */
    install(id: ClientId) {
      const { file } = findClient(id, { platform: process.platform, userFolder: folder, env });
      mkdirSync(join(file, '..'), { recursive: true });
      return file;
    },
  };
}
