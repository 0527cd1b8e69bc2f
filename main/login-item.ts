import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { app } from 'electron';

const HIDDEN = '--hidden';

/** Electron has no login items on Linux, where desktops start what is listed in this folder. */
const autostartFile = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'autostart', 'paneldesk.desktop');

export function startsAtLogin(): boolean {
  if (process.platform === 'linux') return existsSync(autostartFile);
  return app.getLoginItemSettings({ args: [HIDDEN] }).openAtLogin;
}

export function setStartsAtLogin(enabled: boolean): boolean {
  if (process.platform !== 'linux') {
    app.setLoginItemSettings({ openAtLogin: enabled, args: [HIDDEN] });
  } else if (enabled) {
    mkdirSync(dirname(autostartFile), { recursive: true });
    writeFileSync(
      autostartFile,
      `[Desktop Entry]\nType=Application\nName=Paneldesk\nExec="${process.execPath}" ${HIDDEN}\n`,
    );
  } else {
    rmSync(autostartFile, { force: true });
  }
  return startsAtLogin();
}

export function wasStartedAtLogin(): boolean {
  return process.platform === 'darwin' ? app.getLoginItemSettings().wasOpenedAtLogin : process.argv.includes(HIDDEN);
}
