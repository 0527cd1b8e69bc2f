import { statSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { version } from '../common/layout.ts';
import { pastedPath, unwrapped } from '../common/input/pasted.ts';
import { Problem } from '../common/problem.ts';
import { RETENTION } from '../store/retention.ts';
import { userSettings } from '../store/settings.ts';
import { procedure, router } from './trpc.ts';

function folderOf(typed: string): string {
  const path = pastedPath(typed);
  try {
    if (isAbsolute(path) && statSync(path).isDirectory()) return resolve(path);
  } catch {
    // Whatever the system's reason, the remedy is the same.
  }
  throw new Problem('not_a_folder', `"${path}" is not a folder that Paneldesk can open. Give a folder's full path.`, {
    path,
  });
}

/** Spelt as a download's address is, so that a pasted link or a Hebrew name matches. */
function hostOf(typed: string): string {
  const text = unwrapped(typed);
  const address = /^\w+:\/\//.test(text) ? text : `http://${text}`;
  // The parser would join two lines into one name.
  const url = /[\t\r\n]/.test(text) ? null : URL.parse(address);
  if (
    !url ||
    !/^https?:$/.test(url.protocol) ||
    url.username ||
    url.password ||
    !/^([\w.-]+|\[.+\])$/.test(url.hostname)
  ) {
    throw new Problem('not_a_host', 'That is not a host. Type one name or address, such as photos.office.lan:8080.');
  }
  // A host without a port is allowed on all of them, so one that the parser drops as the default is read under another scheme.
  const port = url.port || new URL(address.replace(/^\w+/, 'ftp')).port;
  return port ? `${url.hostname}:${port}` : url.hostname;
}

/** Entries that are there already stay as they are, so that an unplugged disk does not block a change. */
function checked(entries: string[], known: string[], check: (typed: string) => string): string[] {
  return [...new Set(entries.map((entry) => (known.includes(entry) ? entry : check(entry))))];
}

export const settingsRouter = router({
  get: procedure.query(({ ctx: { core } }) => ({
    ...core.settings.get(),
    home: core.home,
    keyPlace: core.secrets.keyPlace,
    retention: RETENTION,
    version,
  })),
  set: procedure.input(userSettings.partial()).mutation(({ ctx: { core }, input }) => {
    const { sharedFolders, allowedHosts } = core.settings.get();
    return core.settings.update({
      ...input,
      sharedFolders: checked(input.sharedFolders ?? sharedFolders, sharedFolders, folderOf),
      allowedHosts: checked(input.allowedHosts ?? allowedHosts, allowedHosts, hostOf),
    });
  }),
});
