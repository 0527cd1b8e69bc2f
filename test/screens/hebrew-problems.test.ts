import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { packageRoot } from '../../server/common/layout.ts';

/** What these raise goes to an agent or a terminal, or is raised before there is a screen. */
const BEFORE_OR_BESIDE_THE_SCREENS = [
  'server/{cli,host,mcp,tools}/**',
  'server/clients/bridge*.ts',
  'server/sites/database/guard/**',
  'server/{index,store/migrate}.ts',
];
const SEEN_ONLY_BY_AGENTS = [
  ['bad_data', 'bad_url', 'url_not_public', 'path_not_shared', 'use_media_tools'],
  ['memory_full', 'message_limit', 'call_id_reused', 'wildcard_tool'],
  ['text_ambiguous', 'edits_overlap', 'invalid_page', 'sql_too_costly'],
].flat();

const RAISED = [
  /new (?:Problem|SiteUnavailable)\(\s*([^,]+),/g,
  /(?:#problem|\b(?:unavailable|refuse|skip|warning))\((?:[\w.]+, )*\s*('\w+'),/g,
  // Tables that give a code to a system's error.
  /\[\s*\/.+\/\w*,\s*('\w+'),/g,
  /\bcode: ('\w+'),\s+error:/g,
];

function matchesIn(files: string[], pattern: RegExp, exclude: string[] = []) {
  const paths = globSync(files, { cwd: packageRoot, exclude });
  const texts = paths.map((file) => readFileSync(join(packageRoot, file), 'utf8'));
  return texts.flatMap((text) => Array.from(text.matchAll(pattern), (match) => match[1]!));
}

// Statuses and cautions need no such test: their strings are looked up by their types.
it('has a Hebrew text for every problem that a screen can show', () => {
  const codes = RAISED.flatMap((pattern) =>
    matchesIn(['{server,renderer}/**/*.{ts,tsx}'], pattern, BEFORE_OR_BESIDE_THE_SCREENS),
  ).flatMap((expression) => expression.match(/(?<=')[a-z0-9_]+(?=')/g) ?? []);
  const known = [...matchesIn(['renderer/i18n/problems/*.ts'], /^ {2}(\w+):/gm), ...SEEN_ONLY_BY_AGENTS];
  expect(codes).toEqual(expect.arrayContaining(['system_file', 'site_refused_request', 'disk_full', 'server_gone']));
  expect([...new Set(codes)].filter((code) => !known.includes(code))).toEqual([]);
});

it('has one Hebrew text a problem, since a second would silently replace it', () => {
  const codes = matchesIn(['renderer/i18n/problems/*.ts'], /^ {2}(\w+):/gm);
  expect(codes.filter((code, at) => codes.indexOf(code) !== at)).toEqual([]);
});
