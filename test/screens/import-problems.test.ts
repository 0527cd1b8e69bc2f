import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { packageRoot } from '../../server/common/layout.ts';

const SEEN_ONLY_BY_AGENTS = [
  'bad_data',
  'bad_url',
  'url_not_public',
  'download_failed',
  'path_not_shared',
  'wildcard_tool',
];

function matchesIn(files: string[], pattern: RegExp) {
  const texts = globSync(files, { cwd: packageRoot }).map((file) => readFileSync(join(packageRoot, file), 'utf8'));
  return texts.flatMap((text) => Array.from(text.matchAll(pattern), (match) => match[1]!));
}

it('has a Hebrew text for every problem of media, agents and settings that a person can meet', () => {
  const sources = ['server/media/**/*.ts', 'server/agents/agents.ts', 'server/api/{agents,settings}.ts'];
  const codes = matchesIn(sources, /(?:new Problem\(\s*|skip\([^']*)'([a-z_]+)'/g);
  const known = [...matchesIn(['renderer/i18n/problems/*.ts'], /^ {2}(\w+):/gm), ...SEEN_ONLY_BY_AGENTS];
  expect(codes).toContain('system_file');
  expect(codes.filter((code) => !known.includes(code))).toEqual([]);
});
