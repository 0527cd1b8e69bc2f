import type { ChildProcess, SpawnOptions } from 'node:child_process';

const { existsSync } = process.getBuiltinModule('node:fs');

export const RUN_AS_NODE = { ELECTRON_RUN_AS_NODE: '1' };

/**
 * The binary that runs scripts for `program`, which is Node or the app. On macOS that is the app's helper, since each
 * process of the app's own binary shows in the Dock. Electron tells `helperExecPath` only to the app's main process.
 */
export function nodeBinary(program = process.execPath): string {
  const helper = program.replace(/\/MacOS\/([^/]+)$/, '/Frameworks/$1 Helper.app/Contents/MacOS/$1 Helper');
  return helper !== program && existsSync(helper) ? helper : program;
}

/** Starts every child process that runs our code. `fork` will not do: given a URL, Electron's starts a second copy of the app. */
export function startNode(
  args: (string | URL)[],
  { program, env = process.env, ...options }: SpawnOptions & { program?: string },
): ChildProcess {
  const { spawn } = process.getBuiltinModule('node:child_process');
  const { fileURLToPath } = process.getBuiltinModule('node:url');
  const texts = args.map((arg) => (arg instanceof URL ? fileURLToPath(arg) : arg));
  return spawn(nodeBinary(program), texts, {
    ...options,
    // With ELECTRON_NO_ASAR inherited, the child could not read its own script.
    env: { ...env, ...RUN_AS_NODE, ELECTRON_NO_ASAR: undefined },
    windowsHide: true,
  });
}

/** Starts the desktop app as itself, though this process may be that binary running as Node. It outlives this one. */
export function startApp(command: string, args: string[], env: NodeJS.ProcessEnv): ChildProcess {
  const { spawn } = process.getBuiltinModule('node:child_process');
  const child = spawn(command, args, {
    env: { ...process.env, ...env, ELECTRON_RUN_AS_NODE: undefined },
    detached: true,
    stdio: 'ignore',
  });
  child.unref();
  return child;
}

/** What one of the system's own programs prints, or nothing where it is missing or fails. */
export function askSystem(program: string, args: string[]): Promise<string> {
  const { execFile } = process.getBuiltinModule('node:child_process');
  return new Promise((resolve) => {
    execFile(program, args, { timeout: 5000, windowsHide: true }, (error, output) => resolve(error ? '' : output));
  });
}
