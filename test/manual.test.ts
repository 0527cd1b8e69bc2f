import { existsSync, globSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { root } from '../scripts/run.ts';
import { referenceFile, toolReference } from '../scripts/tool-reference.ts';

it('has a tool reference that matches the declarations', () => {
  expect(readFileSync(referenceFile, 'utf8'), 'Run: node scripts/tool-reference.ts').toBe(toolReference());
});

function exists(link: string, page: string) {
  const [path, anchor] = link.split('#');
  const file = join(root, path ? join(dirname(page), path) : page);
  if (!anchor || !existsSync(file)) return existsSync(file);
  const headings =
    readFileSync(file, 'utf8')
      .toLowerCase()
      .match(/(?<=^#+ ).+/gm) ?? [];
  return headings.some((heading) => heading.replaceAll(/[^\p{L}\d -]/gu, '').replaceAll(' ', '-') === anchor);
}

it('links only to pages, headings and pictures that exist', () => {
  const broken = globSync(['*.md', '{docs,demo}/**/*.md'], { cwd: root }).flatMap((page) =>
    [...readFileSync(join(root, page), 'utf8').matchAll(/\]\((?!https?:)([^)]+)/g)]
      .filter(([, link]) => !exists(link!, page))
      .map(([, link]) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});

it.each([
  ['english', /[a-z]{2}/],
  ['hebrew', /\p{Script=Hebrew}/u],
])('quotes in bold, in the %s guide, only what the screens say', (language, letters) => {
  const screens = globSync('renderer/**/*strings.ts', { cwd: root })
    .map((file) => readFileSync(join(root, file), 'utf8'))
    .join('\n');
  const guide = readFileSync(join(root, `docs/guide/${language}.md`), 'utf8');
  const labels = [...guide.matchAll(/\*\*(.+?)\*\*/g)].map(([, label]) => label!);
  const isShown = (label: string) =>
    letters.test(label) && ["'", ".'"].some((end) => screens.includes(`'${label}${end}`));
  expect(labels.length).toBeGreaterThan(20);
  expect(labels.filter((label) => !isShown(label))).toEqual([]);
});
