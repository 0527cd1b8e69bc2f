// As much of the `electron` module as the app needs to start. It draws nothing, but opens each file that it is handed.
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readOwner } from '../../../server/host/owner.ts';

const nothing = () => undefined;
/** Any method that `members` lacks does nothing, and can be chained. */
const lenient = (members = {}) => {
  const proxy = new Proxy(members, { get: (target, name) => target[name] ?? (() => proxy) });
  return proxy;
};

const secondStart = join(process.env.PANELDESK_HOME, 'second-start');
const note = (route) => appendFileSync(join(process.env.PANELDESK_HOME, 'routes-shown'), `${route}\n`);

export const app = lenient({
  isPackaged: true,
  // A second start hands its arguments to the first.
  requestSingleInstanceLock() {
    const owner = readOwner(process.env.PANELDESK_HOME);
    if (owner?.role !== 'foreground') return true;
    writeFileSync(secondStart, JSON.stringify(process.argv));
    process.kill(owner.pid, 'SIGUSR2');
    return false;
  },
  on(event, listener) {
    if (event === 'second-instance') process.on('SIGUSR2', () => listener({}, JSON.parse(readFileSync(secondStart))));
    return app;
  },
  whenReady: nothing,
  getPreferredSystemLanguages: () => ['en'],
  exit: (code) => process.exit(code),
});

export function BrowserWindow({ icon, webPreferences }) {
  for (const file of [icon, webPreferences.preload]) readFileSync(file);
  let hasPage = false;
  return lenient({
    // As in Electron, a message to a window with no page is lost.
    webContents: lenient({ send: (_channel, route) => hasPage && note(route) }),
    loadURL: (address) => (hasPage = address !== 'about:blank') && console.log(address),
  });
}

export function Tray(picture) {
  readFileSync(picture);
  return lenient({ setImage: (next) => readFileSync(next) });
}

export const dialog = { showErrorBox: (title, message) => console.error(title, message) };
export const session = { defaultSession: lenient() };
export const Notification = { isSupported: () => false };
export const [ipcMain, Menu, nativeTheme, powerSaveBlocker, shell] = Array.from({ length: 5 }, () => lenient());
