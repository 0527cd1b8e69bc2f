import { join } from 'node:path';
import { app, BrowserWindow, Menu, nativeTheme, session, shell, type WebFrameMain } from 'electron';
import { isOwnPage, mayOpenOutside } from './addresses.ts';
import { picture } from './pictures.ts';
import type { Words } from './words.ts';

/** The one window. Closing it frees its memory; the server and the tray stay. */
export class MainWindow {
  readonly #words: () => Words;
  #window: BrowserWindow | undefined;
  #page: string | undefined;
  #loading: Promise<void> = Promise.resolve();
  /** Asked for, and waiting for a page to show it on. */
  #route: string | undefined;

  constructor(words: () => Words) {
    this.#words = words;
    const mayUse = (permission: string): boolean => permission === 'clipboard-sanitized-write';
    session.defaultSession.setPermissionRequestHandler((_page, permission, answer) => answer(mayUse(permission)));
    session.defaultSession.setPermissionCheckHandler((_page, permission) => mayUse(permission));
  }

  get isFocused(): boolean {
    return this.#window?.isFocused() ?? false;
  }

  isOwnFrame(frame: WebFrameMain | null): boolean {
    return frame !== null && frame.parent === null && isOwnPage(frame.url, this.#page);
  }

  /** Each server has its own secret, so a new one means loading the page again. */
  pointAt(page: string): void {
    this.#page = page;
    const window = this.#window;
    // An address that differs only after its # would not load anything.
    if (window) this.#load(window, 'about:blank', page);
    void this.#goToRoute();
  }

  async show(route?: string): Promise<void> {
    const window = (this.#window ??= this.#create());
    if (window.isMinimized()) window.restore();
    window.show();
    this.#route = route ?? this.#route;
    await this.#goToRoute();
  }

  async #goToRoute(): Promise<void> {
    if (!this.#page) return;
    await this.#loading;
    if (this.#route) this.#window?.webContents.send('route', this.#route);
    this.#route = undefined;
  }

  #load(window: BrowserWindow, ...addresses: string[]): void {
    this.#loading = (async () => {
      for (const address of addresses) await window.loadURL(address);
      // A load fails when the window closes or the server goes; the next server's page replaces it.
    })().catch(() => undefined);
  }

  #create(): BrowserWindow {
    const window = new BrowserWindow({
      title: 'Paneldesk',
      icon: picture('icon'),
      width: 1280,
      height: 820,
      minWidth: 900,
      minHeight: 560,
      autoHideMenuBar: true,
      backgroundColor: nativeTheme.shouldUseDarkColors ? '#242424' : '#ffffff',
      webPreferences: {
        preload: join(import.meta.dirname, 'preload.cjs'),
        sandbox: true,
        contextIsolation: true,
        nodeIntegration: false,
        webviewTag: false,
        devTools: !app.isPackaged,
        // It would download dictionaries from a third party.
        spellcheck: false,
      },
    });
    window.on('closed', () => (this.#window = undefined));

    const { webContents } = window;
    webContents.setWindowOpenHandler(({ url }) => {
      this.#openOutside(url);
      return { action: 'deny' };
    });
    webContents.on('will-navigate', (event) => {
      if (isOwnPage(event.url, this.#page)) return;
      event.preventDefault();
      this.#openOutside(event.url);
    });
    webContents.on('will-redirect', (event) => event.preventDefault());
    webContents.on('render-process-gone', () => window.destroy());
    webContents.on('context-menu', (_event, { isEditable, selectionText, editFlags }) => {
      if (!isEditable && !selectionText) return;
      const words = this.#words();
      Menu.buildFromTemplate([
        { role: 'cut', label: words.cut, enabled: editFlags.canCut },
        { role: 'copy', label: words.copy, enabled: editFlags.canCopy },
        { role: 'paste', label: words.paste, enabled: editFlags.canPaste },
      ]).popup({ window });
    });

    if (this.#page) this.#load(window, this.#page);
    return window;
  }

  #openOutside(address: string): void {
    if (mayOpenOutside(address, this.#page)) shell.openExternal(address).catch(() => shell.beep());
  }
}
