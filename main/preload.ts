import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { DesktopApi } from './desktop-api.ts';

function call<Result>(name: keyof DesktopApi, argument?: unknown): Promise<Result> {
  return ipcRenderer.invoke(name, argument) as Promise<Result>;
}

contextBridge.exposeInMainWorld('paneldesk', {
  chooseFolder: (title) => call('chooseFolder', title),
  chooseFile: (choice) => call('chooseFile', choice),
  pathOf: (file) => webUtils.getPathForFile(file),
  showInFolder: (path) => call('showInFolder', path),
  startsAtLogin: () => call('startsAtLogin'),
  setStartsAtLogin: (enabled) => call('setStartsAtLogin', enabled),
} satisfies DesktopApi);

ipcRenderer.on('route', (_event, route: string) => {
  location.hash = route;
});
