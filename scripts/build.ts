import { globSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { build, type BuildOptions, type Plugin } from 'rolldown';
import { build as buildScreens } from 'vite';
import { root, step, toolScript } from './run.ts';

const dist = resolve(root, process.argv[2] ?? 'dist');

/** These load binaries or other files from their own folders. Everything else is bundled, so that start-up reads few files. */
const EXTERNAL = ['electron', 'better-sqlite3', 'sharp', '@napi-rs/keyring', 'ssh2', 'heic-decode'];

const workers = globSync('server/**/*.worker.ts', { cwd: root });

const builtWorkerNames: Plugin = {
  name: 'built-worker-names',
  transform: {
    filter: { code: '.worker.ts' },
    handler: (code) => code.replaceAll(/new URL\('\.\/([\w-]+)\.worker\.ts'/g, "new URL('./$1.worker.js'"),
  },
};

const shared = {
  cwd: root,
  platform: 'node',
  external: EXTERNAL,
  logLevel: 'warn',
  // Its default build hides its imports from bundlers.
  resolve: { alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' } },
} satisfies BuildOptions;

// A folder named by the caller is not ours to empty.
if (!process.argv[2]) rmSync(dist, { recursive: true, force: true });

await build([
  {
    ...shared,
    input: {
      cli: 'server/cli/main.ts',
      index: 'server/index.ts',
      main: 'main/main.ts',
      ...Object.fromEntries(workers.map((file) => [basename(file, '.ts'), file])),
    },
    plugins: [builtWorkerNames],
    // Flat, because server/common/layout.ts and the workers' addresses count on it.
    output: {
      dir: dist,
      format: 'esm',
      chunkFileNames: '[name]-[hash].js',
      comments: { jsdoc: false, annotation: false },
      // Node keeps each file's text in memory, at two bytes a character if a single one is not Latin.
      charset: 'ascii',
    },
  },
  { ...shared, input: 'main/preload.ts', output: { file: join(dist, 'preload.cjs'), format: 'cjs' } },
  {
    ...shared,
    input: 'server/clients/bridge.ts',
    transform: { target: 'node20' },
    output: { file: join(dist, 'bridge.mjs'), format: 'esm', codeSplitting: false },
  },
]);

// One file, since a client shows the card from its text alone.
const card = await build({
  cwd: root,
  input: 'renderer/chat-card/main.ts',
  platform: 'browser',
  logLevel: 'warn',
  write: false,
  output: { format: 'esm', minify: true, codeSplitting: false },
});
const cardPage = readFileSync(join(root, 'renderer/chat-card/card.html'), 'utf8');
writeFileSync(
  join(dist, 'card.html'),
  cardPage.replace('</script>', (end) => card.output[0].code + end),
);

await buildScreens({
  configFile: join(root, 'vite.config.ts'),
  logLevel: 'warn',
  build: { outDir: join(dist, 'renderer') },
});

// The in-process API names only its own types, so its one file of declarations stands alone.
await step(process.execPath, [
  toolScript('typescript', 'tsc'),
  ...'server/index.ts --ignoreConfig --noCheck --noResolve --declaration --emitDeclarationOnly --outDir'.split(' '),
  dist,
]);
