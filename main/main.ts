import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { app, dialog, powerSaveBlocker, session as browserSession } from 'electron';
import { toProblem } from '../server/common/problem.ts';
import { useProxyResolver } from '../server/common/network/choose-proxy.ts';
import { noteDesktopApp, routeAskedBy } from '../server/host/desktop-app.ts';
import { dataFolder } from '../server/host/home.ts';
import { keepMemorySmall } from '../server/host/memory.ts';
import { wasStartedAtLogin } from './login-item.ts';
import { Menus } from './menus.ts';
import { noticesFor } from './notices.ts';
import { Notifier } from './notifier.ts';
import { answerPageCalls } from './page-calls.ts';
import { ServerSession } from './server-session.ts';
import { MainWindow } from './window.ts';
import { wordsFor, type Words } from './words.ts';

/** The same as `appId` in electron-builder.yml, or Windows shows no notifications. */
const APP_ID = 'app.paneldesk.Paneldesk';

const demo = process.argv.includes('--demo');
const home = dataFolder(demo);
let language = 'system';
let sleepBlocker: number | undefined;

const words = (): Words => wordsFor(language, app.getPreferredSystemLanguages()[0]);

function keepAwake(needed: boolean): void {
  if (needed) sleepBlocker ??= powerSaveBlocker.start('prevent-app-suspension');
  else if (sleepBlocker !== undefined) {
    powerSaveBlocker.stop(sleepBlocker);
    sleepBlocker = undefined;
  }
}

async function run(): Promise<void> {
  await app.whenReady();
  useProxyResolver((address) => browserSession.defaultSession.resolveProxy(address));
  const window = new MainWindow(words);
  const open = (route?: string): void => void window.show(route);
  const menus = new Menus(open);
  const notifier = new Notifier(open);
  menus.update(0, words());
  answerPageCalls(window, words, () => menus.drawTray());
  app.on('second-instance', (_event, args) => open(routeAskedBy(args))).on('activate', () => open());
  if (!wasStartedAtLogin()) open(routeAskedBy(process.argv));

  keepMemorySmall();
  const session = new ServerSession(
    { home, demo },
    {
      onPage: (address) => window.pointAt(address),
      onStatus(status, alerts) {
        language = status.language;
        menus.update(status.pending, words());
        keepAwake(status.importing);
        if (!window.isFocused) for (const notice of noticesFor(alerts, status.pending, words())) notifier.show(notice);
      },
    },
  );
  // Writes that are being sent finish first; the app exits when the session has ended.
  app.on('will-quit', (event) => {
    event.preventDefault();
    void session.close();
  });
  await session.run();
}

async function main(): Promise<void> {
  // Inside the data folder, so that there is one instance for each, and Chromium's files stay apart from ours.
  const windowData = join(home, 'window');
  mkdirSync(windowData, { recursive: true, mode: 0o700 });
  app.setPath('userData', windowData);
  if (!app.requestSingleInstanceLock()) return;

  noteDesktopApp(home, process.execPath, [...(app.isPackaged ? [] : [app.getAppPath()]), ...(demo ? ['--demo'] : [])]);
  if (process.platform === 'win32') app.setAppUserModelId(APP_ID);
  // With no listener, closing the last window would quit.
  app.on('window-all-closed', () => undefined);
  await run();
}

// Not awaited: Electron becomes ready only after this module has finished loading.
main().then(
  () => app.exit(0),
  (error: unknown) => {
    dialog.showErrorBox(words().cannotStart, toProblem(error).message);
    app.exit(1);
  },
);
