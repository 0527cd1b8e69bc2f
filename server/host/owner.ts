const { readFileSync } = process.getBuiltinModule('node:fs');
const path = process.getBuiltinModule('node:path');

/** The app and `serve` run in the foreground. The other two give way to them. */
export type Role = 'foreground' | 'background' | 'command';

/** How to reach the process that owns a data folder. Only the user can read it, and every start makes it anew. */
export interface Owner {
  role: Role;
  pid: number;
  port: number;
  /** Opens the API. */
  secret: string;
  /** After a crash anyone may hold the port. Only the true owner gives this `answer` to this `knock`. */
  knock: string;
  answer: string;
}

/** How to run the command line when no process owns the folder. */
export interface Launch {
  command: string;
  args: string[];
  env?: Record<string, string | undefined>;
}

export const OWNER_FILE = 'owner.json';
export const LAUNCH_FILE = 'launch.json';
export const APP_FILE = 'app.json';
export const KNOCK_PATH = '/host/knock';
export const STOP_PATH = '/host/stop';
/** On a reply from an owner that is shutting down and did not run the request. */
export const CLOSING_HEADER = 'paneldesk-closing';
/** A link drops its idle connections this soon, so that an owner can stop without cutting one as it is being used. */
export const LINK_IDLE_MS = 1000;

function read<Content>(home: string, file: string): Content | undefined {
  try {
    return JSON.parse(readFileSync(path.join(home, file), 'utf8')) as Content;
  } catch {
    return undefined;
  }
}

export const readOwner = (home: string): Owner | undefined => read(home, OWNER_FILE);
export const readApp = (home: string): Launch | undefined => read(home, APP_FILE);
export const readLaunch = (home: string): Launch | undefined => read(home, LAUNCH_FILE);
