import { once } from 'node:events';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { startApp } from '../common/node-process.ts';
import { APP_FILE, type Launch, readApp } from './owner.ts';

const REVIEW_ARGUMENT = /^--review=(\d+)$/;

/** A server that an AI client started has a bare environment, with which no window opens on Linux. */
const DESKTOP_VARIABLES = [
  'DISPLAY',
  'WAYLAND_DISPLAY',
  'XAUTHORITY',
  'XDG_CURRENT_DESKTOP',
  'XDG_SESSION_TYPE',
  'XDG_RUNTIME_DIR',
  'DBUS_SESSION_BUS_ADDRESS',
];

/** The app notes how it is started on this data folder, for whichever server holds the folder later. */
export function noteDesktopApp(home: string, command: string, args: string[]): void {
  const env = Object.fromEntries(DESKTOP_VARIABLES.map((name) => [name, process.env[name]]));
  const launch: Launch = { command, args, env };
  writeFileAtomic.sync(join(home, APP_FILE), JSON.stringify(launch), { mode: 0o600, fsync: false });
}

/** Starts the app on a review. One that runs already is handed the arguments. False where there is no app. */
export async function showInDesktopApp(home: string, writeId: number): Promise<boolean> {
  const app = readApp(home);
  if (!app) return false;
  const child = startApp(app.command, [...app.args, `--review=${writeId}`], { ...app.env, PANELDESK_HOME: home });
  return once(child, 'spawn').then(
    () => true,
    () => false,
  );
}

/** The screen that the app's arguments ask for. */
export function routeAskedBy(args: string[]): string | undefined {
  const writeId = args.map((arg) => REVIEW_ARGUMENT.exec(arg)?.[1]).find(Boolean);
  return writeId && `#/review/${writeId}`;
}
