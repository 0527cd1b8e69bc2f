import { app, Menu, Tray, type MenuItemConstructorOptions } from 'electron';
import { setStartsAtLogin, startsAtLogin } from './login-item.ts';
import { picture } from './pictures.ts';
import type { Words } from './words.ts';

const isMac = process.platform === 'darwin';

function trayPicture(pending: number): string {
  if (isMac) return picture('trayTemplate');
  return picture(pending > 0 ? 'trayPending' : 'tray');
}

/** Without an Edit menu, macOS has no keys for copy and paste. */
function menuBar(words: Words): MenuItemConstructorOptions[] {
  return [
    isMac ? { role: 'appMenu' } : { label: 'Paneldesk', submenu: [{ role: 'quit', label: words.quit }] },
    { role: 'editMenu', label: words.edit },
    { label: words.view, submenu: [{ role: 'resetZoom' }, { role: 'zoomIn' }, { role: 'zoomOut' }, { role: 'close' }] },
  ];
}

/** The tray icon with the pending count, its menu, and the menu bar. */
export class Menus {
  readonly #tray = new Tray(trayPicture(0));
  readonly #open: (route?: string) => void;
  #pending = 0;
  #words: Words | undefined;

  constructor(open: (route?: string) => void) {
    this.#open = open;
    if (!isMac) this.#tray.on('click', () => open());
  }

  update(pending: number, words: Words): void {
    if (pending === this.#pending && words === this.#words) return;
    if (words !== this.#words) Menu.setApplicationMenu(Menu.buildFromTemplate(menuBar(words)));
    this.#pending = pending;
    this.#words = words;
    this.drawTray();
  }

  drawTray(): void {
    const [pending, words] = [this.#pending, this.#words];
    if (!words) return;
    this.#tray.setImage(trayPicture(pending));
    this.#tray.setToolTip(`Paneldesk: ${words.pending(pending)}`);
    if (isMac) this.#tray.setTitle(pending > 0 ? String(pending) : '');
    if (process.platform !== 'win32') app.setBadgeCount(pending);
    this.#tray.setContextMenu(
      Menu.buildFromTemplate([
        { label: words.pending(pending), enabled: pending > 0, click: () => this.#open('#/approvals') },
        { label: words.open, click: () => this.#open() },
        { type: 'separator' },
        {
          type: 'checkbox',
          label: words.startAtLogin,
          checked: startsAtLogin(),
          click: ({ checked }) => void setStartsAtLogin(checked),
        },
        { role: 'quit', label: words.quit },
      ]),
    );
  }
}
