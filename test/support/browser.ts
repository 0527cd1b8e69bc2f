import { randomInt } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, rmSync, statSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import axe from 'axe-core';
import { chromium, type ConsoleMessage, type Page } from 'playwright-core';
import { sourceHash } from '../../scripts/ready.ts';
import { toolScript } from '../../scripts/run.ts';
import { packageRoot } from '../../server/common/layout.ts';
import { cachedFolder, run } from './mariadb.ts';
import { findProgram, lacks } from './programs.ts';

const INSTALLED_CHROME = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  String.raw`C:\Program Files\Google\Chrome\Application\chrome.exe`,
];
const executablePath =
  ['chromium', 'chromium-browser', 'google-chrome'].map(findProgram).find(Boolean) ?? INSTALLED_CHROME.find(existsSync);

export const lacksChromium = lacks('Chromium', executablePath);

const UNUSED_BUILD_MS = 60 * 60_000;
const SERVER_STOPPED = /^net::ERR_(CONNECTION_|SOCKET_NOT_CONNECTED|EMPTY_RESPONSE|CONTENT_LENGTH_MISMATCH)/;

function viteBuild(folder: string) {
  return run(process.execPath, [toolScript('vite'), 'build', '--outDir', folder, '--logLevel', 'error'], {
    cwd: packageRoot,
    env: { ...process.env, NODE_ENV: 'production' },
  });
}

function pruneBuildsBeside(used: string) {
  utimesSync(used, new Date(), new Date());
  for (const name of readdirSync(dirname(used)).filter((each) => each.startsWith('renderer-'))) {
    const build = join(dirname(used), name);
    const usedAt = statSync(build, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    if (Date.now() - usedAt > UNUSED_BUILD_MS) rmSync(build, { recursive: true, force: true });
  }
}

/** The screens as they are in the source now. A folder for each state of the source lets test files run side by side. */
export async function buildRenderer(): Promise<string> {
  try {
    const folder = await cachedFolder(`renderer-${sourceHash().slice(0, 16)}`, viteBuild);
    pruneBuildsBeside(folder);
    return folder;
  } catch (error) {
    if (!String(error).includes('Found another Vite build')) throw error;
    // Vite builds a project once at a time. Two that start together refuse each other, hence the uneven wait.
    await sleep(randomInt(200, 2000));
    return buildRenderer();
  }
}

/** Chromium logs each API call that is answered with a problem, and whatever was loading when a test stopped the server. */
function isHandledByScreens(message: ConsoleMessage) {
  const reason = /^Failed to load resource: (.*)/.exec(message.text())?.[1];
  return reason !== undefined && (message.location().url.includes('/api/') || SERVER_STOPPED.test(reason));
}

export interface PageOptions {
  /** The address within the app, such as `/history`. */
  route?: string;
  language?: 'en' | 'he';
  theme?: 'light' | 'dark';
  width?: number;
  height?: number;
}

export const launchChromium = () => chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });

export async function startBrowser() {
  const browser = await launchChromium();
  let faults: string[] = [];

  return {
    /** `ui` is the address that the server hands out, with its secret. */
    async open(ui: string, { route, language = 'en', theme = 'light', width = 1400, height = 900 }: PageOptions = {}) {
      const context = await browser.newContext({
        locale: language === 'he' ? 'he-IL' : 'en-GB',
        colorScheme: theme,
        reducedMotion: 'reduce',
        viewport: { width, height },
      });
      await context.route(
        (url) => url.hostname !== '127.0.0.1',
        (request) => {
          faults.push(`Request beyond this machine: ${request.request().url()}`);
          return request.abort();
        },
      );
      const page = await context.newPage();
      page.on('pageerror', (error) => faults.push(`Uncaught: ${error.stack}`));
      page.on('console', (message) => {
        if (message.type() !== 'error' || isHandledByScreens(message)) return;
        faults.push(`Console: ${message.text()} (${message.location().url})`);
      });
      await page.goto(ui);
      await page.getByRole('main').waitFor();
      if (route) await goTo(page, route);
      return page;
    },

    /** For `afterEach`: closes the test's pages, and fails it if one logged an error or reached out. */
    async finishTest() {
      await Promise.all(browser.contexts().map((context) => context.close()));
      const found = faults;
      faults = [];
      if (found.length > 0) throw new Error(found.join('\n'));
    },

    close: () => browser.close(),
  };
}

export type TestBrowser = Awaited<ReturnType<typeof startBrowser>>;

export async function goTo(page: Page, route: string) {
  await page.evaluate((hash) => void (location.hash = hash), route);
}

export function settle(page: Page) {
  return page.evaluate(async () => {
    await document.fonts.ready;
    const ending = document.getAnimations().filter((each) => each.effect?.getTiming().iterations !== Infinity);
    await Promise.allSettled(ending.map((each) => each.finished));
  });
}

/** The serious and critical findings of axe, as lines of text. */
export async function accessibilityFaults(page: Page) {
  await settle(page);
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>('axe.run({ resultTypes: ["violations"] })');
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 160)} ${node.failureSummary}`));
}

/** Saves `<name>.png` in the folder that PANELDESK_SCREENSHOTS names. Without it, does nothing. */
export async function screenshot(page: Page, name: string) {
  const folder = process.env.PANELDESK_SCREENSHOTS;
  if (!folder) return;
  const path = join(folder, `${name}.png`);
  mkdirSync(dirname(path), { recursive: true });
  await settle(page);
  await page.screenshot({ path });
}
