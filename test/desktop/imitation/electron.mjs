// As much of the `electron` module as the app needs to start. It draws nothing, but opens each file that it is handed.
import { readFileSync } from 'node:fs';
import { readOwner } from '../../../server/host/owner.ts';

const nothing = () => undefined;
/** Any method that `members` lacks does nothing, and can be chained. */
const lenient = (members = {}) => {
  const proxy = new Proxy(members, { get: (target, name) => target[name] ?? (() => proxy) });
  return proxy;
};

export const app = lenient({
  isPackaged: true,
  requestSingleInstanceLock: () => !readOwner(process.env.PANELDESK_HOME),
  whenReady: nothing,
  getPreferredSystemLanguages: () => ['en'],
  exit: (code) => process.exit(code),
});

export function BrowserWindow({ icon, webPreferences }) {
  for (const file of [icon, webPreferences.preload]) readFileSync(file);
  return lenient({ webContents: lenient(), loadURL: (address) => address !== 'about:blank' && console.log(address) });
}

export function Tray(picture) {
  readFileSync(picture);
  return lenient({ setImage: (next) => readFileSync(next) });
}

export const dialog = { showErrorBox: (title, message) => console.error(title, message) };
export const session = { defaultSession: lenient() };
export const Notification = { isSupported: () => false };
export const [ipcMain, Menu, nativeTheme, powerSaveBlocker, shell] = Array.from({ length: 5 }, () => lenient());
