import envPaths from 'env-paths';
import { codeOf, Problem, toProblem } from '../common/problem.ts';

// Part of the bridge. Importing a built-in module as an ES module also loads everything that it only offers lazily.
const { existsSync, mkdirSync, writeFileSync } = process.getBuiltinModule('node:fs');
const path = process.getBuiltinModule('node:path');

const DEMO_MARK = 'made-for-demo';

export function isDemoFolder(home: string): boolean {
  return existsSync(path.join(home, DEMO_MARK));
}

/**
 * The data folder. The demo gets a folder inside it, so that it never mixes with real data, except where
 * PANELDESK_HOME names a folder with no real data: then the demo and every other command share that one.
 */
export function dataFolder(demo = false): string {
  const named = process.env.PANELDESK_HOME;
  const home = named ? path.resolve(named) : envPaths('paneldesk', { suffix: '' }).data;
  if (!demo) return home;
  const holdsRealData = existsSync(path.join(home, 'paneldesk.db')) && !isDemoFolder(home);
  return named && !holdsRealData ? home : path.join(home, 'demo');
}

export function prepareFolder(home: string, demo: boolean): void {
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 });
    if (demo) writeFileSync(path.join(home, DEMO_MARK), '');
  } catch (error) {
    if (!/^E(EXIST|NOTDIR|NOENT|ACCES|PERM)$/.test(codeOf(error))) throw toProblem(error);
    const message = `Paneldesk cannot use ${home} as its data folder. Check that it is a folder that you may write to, or name another in PANELDESK_HOME.`;
    throw new Problem('store_read_only', message);
  }
}
