import { join } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };

// The build puts every module straight into dist/, one level nearer to the root than this file.
const fromSource = import.meta.filename.endsWith('.ts');

export const version: string = manifest.version;
export const packageRoot = join(import.meta.dirname, fromSource ? '../..' : '..');
export const rendererFolder = join(packageRoot, 'dist/renderer');
export const cardFile = join(packageRoot, 'dist/card.html');
export const bridgeFile = join(packageRoot, fromSource ? 'server/clients/bridge.ts' : 'dist/bridge.mjs');
export const cliFile = join(packageRoot, fromSource ? 'server/cli/main.ts' : 'dist/cli.js');
