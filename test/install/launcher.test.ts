import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeEach, describe, expect, test } from 'vitest';
import { packageRoot } from '../../server/common/layout.ts';
import { runCli, spawnCli } from '../support/cli.ts';
import { scratchFolder } from '../support/scratch.ts';

let folder: string;

beforeEach(() => {
  const scratch = scratchFolder('launcher');
  folder = scratch.path;
  const launcher = pathToFileURL(join(packageRoot, 'bin/launcher.js')).href;
  writeFileSync(
    join(folder, 'start.mjs'),
    `import { launch } from '${launcher}'; await launch(new URL('entry.mjs', import.meta.url));`,
  );
  writeFileSync(
    join(folder, 'entry.mjs'),
    `console.log(process.versions.node, process.argv.slice(2).join('|'));
     if (process.argv[2] === 'stay') setInterval(() => {}, 1000); else process.exitCode = 3;`,
  );
  mkdirSync(join(folder, 'bin'));
  return scratch.remove;
});

/** This Node, claiming to be an old one, with nothing on PATH but the scratch folder. */
const onOldNode = () => ({
  command: [
    process.execPath,
    '--import',
    'data:text/javascript,Object.defineProperty(process.versions,"node",{value:"20.1.0"})',
    join(folder, 'start.mjs'),
  ],
  env: { PATH: join(folder, 'bin'), XDG_CACHE_HOME: join(folder, 'cache') },
});

/** In place of a download, it links the running Node into the prefix. */
function scriptMicromamba() {
  const script = `#!/bin/sh
[ "$1" = create ] || exit 0
echo "$@" >> "${folder}/created"
/bin/mkdir -p "$4/bin" && /bin/ln -s "${process.execPath}" "$4/bin/node"`;
  writeFileSync(join(folder, 'bin/micromamba'), script, { mode: 0o755 });
}

describe.skipIf(process.platform === 'win32')('the launcher', () => {
  test('uses a Node that is new enough, in silence', async () => {
    const result = await runCli(folder, ['a b'], { command: [process.execPath, join(folder, 'start.mjs')] });
    expect(result).toMatchObject({ code: 3, stdout: `${process.versions.node} a b\n`, stderr: '' });
  });

  test('on an old Node with no micromamba says in one line what to install', async () => {
    const { code, stdout, stderr } = await runCli(folder, [], onOldNode());
    expect([code, stdout, stderr]).toEqual([
      1,
      '',
      expect.stringMatching(/^Paneldesk needs Node 24.*nodejs\.org\.\n$/),
    ]);
  });

  test('on an old Node fetches a new one once, says so, and passes arguments and the exit code through', async () => {
    scriptMicromamba();
    for (const word of ['first', 'second']) {
      const result = await runCli(folder, [word, 'a b'], onOldNode());
      expect(result).toMatchObject({
        code: 3,
        stdout: `${process.versions.node} ${word}|a b\n`,
        stderr: expect.stringContaining('conda-forge'),
      });
    }
    expect(readFileSync(join(folder, 'created'), 'utf8')).toMatch(/^create .* conda-forge nodejs=24\n$/);
  });

  test.each(['SIGTERM', 'SIGKILL'] as const)('takes the new Node with it on %s', async (signal) => {
    scriptMicromamba();
    const { child, output, exited } = spawnCli(folder, ['stay'], onOldNode());
    await expect.poll(() => output.stdout).toContain('stay');
    child.kill(signal);
    // Both processes hold the output pipe, so this settles only once both have ended.
    expect(await exited).not.toBe(0);
  });
});
