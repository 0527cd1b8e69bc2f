#!/usr/bin/env node
const { existsSync } = process.getBuiltinModule('node:fs');

const commandLine = new URL('../dist/cli.js', import.meta.url);

if (!existsSync(commandLine)) {
  // A fresh checkout. Everything that the build prints goes to stderr.
  const { spawnSync } = await import('node:child_process');
  const task = `${import.meta.dirname}/task.js`;
  const { status } = spawnSync(process.execPath, [task, 'prepare'], { stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(1);
}

if (process.argv.length === 3 && process.argv[2] === 'bridge') {
  // The bridge needs neither a new Node nor the rest of the program, and an AI client is waiting for it.
  process.env.PANELDESK_LAUNCH ??= JSON.stringify([process.execPath, import.meta.filename]);
  await import(new URL('../dist/bridge.mjs', import.meta.url).href);
} else {
  process.getBuiltinModule('node:module').enableCompileCache?.();
  const { launch } = await import('./launcher.js');
  await launch(commandLine);
}
