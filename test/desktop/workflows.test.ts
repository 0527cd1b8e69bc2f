import { execFileSync, spawnSync } from 'node:child_process';
import { globSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { packageRoot } from '../../server/common/layout.ts';
import { findProgram, lacks } from '../support/programs.ts';
import { scratchFolder } from '../support/scratch.ts';

function installActionlint() {
  const folder = scratchFolder('actionlint');
  onTestFinished(folder.remove);
  const prefix = join(folder.path, 'env');
  execFileSync('micromamba', ['create', '--quiet', '--yes', '--prefix', prefix, '-c', 'conda-forge', 'actionlint']);
  return join(prefix, 'bin', 'actionlint');
}

describe.skipIf(lacks('actionlint or micromamba', findProgram('actionlint') ?? findProgram('micromamba')))(
  'the workflows',
  () => {
    it('pass actionlint', () => {
      const files = globSync('.github/workflows/*.yml', { cwd: packageRoot });
      expect(files).not.toHaveLength(0);
      const actionlint = findProgram('actionlint') ?? installActionlint();
      const { status, stdout } = spawnSync(actionlint, files, { cwd: packageRoot, encoding: 'utf8' });
      expect({ status, stdout }).toEqual({ status: 0, stdout: '' });
    });
  },
);
