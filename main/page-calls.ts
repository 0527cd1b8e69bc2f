import { homedir } from 'node:os';
import { join } from 'node:path';
import { BrowserWindow, dialog, ipcMain, shell, type OpenDialogOptions } from 'electron';
import { z } from 'zod';
import type { DesktopApi, FileChoice } from './desktop-api.ts';
import { setStartsAtLogin, startsAtLogin } from './login-item.ts';
import type { MainWindow } from './window.ts';
import type { Words } from './words.ts';

type Calls = Record<Exclude<keyof DesktopApi, 'pathOf'>, (argument: unknown, parent: BrowserWindow) => unknown>;

const title = z.string().optional();
const fileChoice: z.ZodType<FileChoice> = z.object({ title, kind: z.enum(['sheet', 'ssh-key', 'any']) });

async function choose(parent: BrowserWindow, options: OpenDialogOptions): Promise<string | null> {
  // macOS shows `message` where the others show `title`.
  const { filePaths } = await dialog.showOpenDialog(parent, { ...options, message: options.title });
  return filePaths[0] ?? null;
}

function optionsFor(kind: FileChoice['kind'], words: Words): OpenDialogOptions {
  if (kind === 'sheet') return { filters: [{ name: words.spreadsheets, extensions: ['xlsx', 'csv', 'tsv', 'txt'] }] };
  if (kind === 'ssh-key') return { defaultPath: join(homedir(), '.ssh'), properties: ['openFile', 'showHiddenFiles'] };
  return {};
}

export function answerPageCalls(window: MainWindow, words: () => Words, onLoginChange: () => void): void {
  const calls: Calls = {
    chooseFolder: (argument, parent) => choose(parent, { title: title.parse(argument), properties: ['openDirectory'] }),
    chooseFile(argument, parent) {
      const choice = fileChoice.parse(argument);
      return choose(parent, { title: choice.title, properties: ['openFile'], ...optionsFor(choice.kind, words()) });
    },
    showInFolder: (path) => shell.showItemInFolder(z.string().parse(path)),
    startsAtLogin,
    setStartsAtLogin(enabled) {
      const state = setStartsAtLogin(z.boolean().parse(enabled));
      onLoginChange();
      return state;
    },
  };
  for (const [name, call] of Object.entries(calls)) {
    ipcMain.handle(name, (event, argument: unknown) => {
      const parent = BrowserWindow.fromWebContents(event.sender);
      if (!parent || !window.isOwnFrame(event.senderFrame)) throw new Error("Only Paneldesk's own page may ask this.");
      return call(argument, parent);
    });
  }
}
