import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packageRoot } from '../../server/common/layout.ts';
import { nodeBinary } from '../../server/common/node-process.ts';

test('one module starts every child process', () => {
  const starters = globSync('{server,main,demo}/**/*.ts', { cwd: packageRoot }).filter((file) =>
    /^(?!import type ).*'(node:)?(child_process|cluster)'/m.test(readFileSync(join(packageRoot, file), 'utf8')),
  );
  expect(starters).toEqual([join('server/common/node-process.ts')]);
});

test.each([
  '/opt/Paneldesk/paneldesk-desktop',
  String.raw`C:\Users\דנה\AppData\Local\Programs\Paneldesk\Paneldesk.exe`,
  '/Applications/Without a helper.app/Contents/MacOS/node',
])('%s runs scripts itself', (program) => {
  expect(nodeBinary(program)).toBe(program);
});
