import { homedir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { scratchUser } from './scratch-user.ts';

// Downloads and built templates still go to the real user's caches.
process.env.XDG_CACHE_HOME ||= join(homedir(), '.cache');
process.env.npm_config_cache ||= join(homedir(), '.npm');
process.env.npm_config_userconfig ||= join(homedir(), '.npmrc');

// No test may reach the settings of this machine's real AI clients, its keychain or its proxy.
const user = scratchUser('tester');
Object.assign(process.env, user.env, { PANELDESK_KEYCHAIN: 'off', PANELDESK_PROXY: 'off' });
afterAll(user.remove);
