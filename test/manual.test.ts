import { existsSync, globSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { root } from '../scripts/run.ts';
import { referenceFile, toolReference } from '../scripts/tool-reference.ts';

it('has a tool reference that matches the declarations', () => {
  expect(readFileSync(referenceFile, 'utf8'), 'Run: node scripts/tool-reference.ts').toBe(toolReference());
});

it('links only to pages and pictures that exist', () => {
  const broken = globSync(['*.md', '{docs,demo}/**/*.md'], { cwd: root }).flatMap((page) =>
    [...readFileSync(join(root, page), 'utf8').matchAll(/\]\((?!https?:|#)([^)#]+)/g)]
      .filter(([, target]) => !existsSync(join(root, dirname(page), target!)))
      .map(([, target]) => `${page}: ${target}`),
  );
  expect(broken).toEqual([]);
});
