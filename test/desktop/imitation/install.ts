import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { extractAll } from '@electron/asar';
import { packageRoot } from '../../../server/common/layout.ts';

/** What marks the fuses in Electron's binary: a fixed text, the format's version and their number. */
export const FUSE_MARK = 'dL7pKGdnNz796PbbjQWNKmHXBZaB9tsX\x01\x09';
const DEFAULT_FUSES = '101100011';

/** Packs the checkout as `npm test` has built it. Electron's binary is replaced by a file that holds only its fuses. */
async function packAroundStub(project: string) {
  const stub = join(project, 'stub');
  mkdirSync(join(stub, 'resources'), { recursive: true });
  writeFileSync(join(stub, 'electron'), FUSE_MARK + DEFAULT_FUSES);
  const options = ['--linux', '--dir', '--x64', `-c.electronDist=${stub}`, `-c.directories.output=${project}`];
  const builder = 'node_modules/electron-builder/cli.js';
  await promisify(execFile)(process.execPath, [builder, ...options], { cwd: packageRoot });
  return join(project, 'linux-unpacked');
}

/**
 * Lays the real archive out in `folder` as a macOS app, since only that has a helper. Its two binaries are scripts
 * that run this Node with runtime.mjs: as Node when ELECTRON_RUN_AS_NODE is set, and otherwise as the app.
 */
export async function installImitation(project: string, folder: string) {
  const packed = await packAroundStub(project);
  const bundle = join(folder, 'Paneldesk.app/Contents');
  const binary = join(bundle, 'MacOS/Paneldesk');
  const helper = join(bundle, 'Frameworks/Paneldesk Helper.app/Contents/MacOS/Paneldesk Helper');
  const archive = join(bundle, 'Resources/app.asar');
  const [contents, log] = [join(project, 'contents'), join(project, 'starts')];
  mkdirSync(bundle, { recursive: true });
  renameSync(join(packed, 'resources'), dirname(archive));
  extractAll(archive, contents);

  for (const [name, path] of Object.entries({ binary, helper })) {
    const script = `#!/bin/sh
      unset NODE_OPTIONS NODE_EXTRA_CA_CERTS
      export IMITATED_BINARY='${path}' IMITATED_HELPER='${helper}'
      export IMITATED_ARCHIVE='${archive}' IMITATED_CONTENTS='${contents}'
      if [ -n "$ELECTRON_RUN_AS_NODE" ]; then as=Node; else as=app; set -- '${archive}/dist/main.js' "$@"; fi
      echo "${name} as $as" >> '${log}'
      exec '${process.execPath}' --import '${join(import.meta.dirname, 'runtime.mjs')}' "$@"`;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, script, { mode: 0o755 });
  }
  return {
    binary,
    helper,
    archive,
    /** The archive, extracted. The product is never given this path. */
    contents,
    fuses: readFileSync(join(packed, 'paneldesk-desktop'), 'utf8'),
    /** What `action` started, each like 'helper as Node'. */
    async startsDuring(action: () => Promise<unknown>) {
      writeFileSync(log, '');
      await action();
      return readFileSync(log, 'utf8').split('\n').slice(0, -1);
    },
  };
}
