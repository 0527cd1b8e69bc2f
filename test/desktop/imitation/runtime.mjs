// Preloaded into plain Node, this gives it the ways in which Electron differs that the product can meet.
import childProcess from 'node:child_process';
import fs from 'node:fs';
import Module, { registerHooks, syncBuiltinESMExports } from 'node:module';
import { fileURLToPath, pathToFileURL } from 'node:url';

const { IMITATED_BINARY, IMITATED_ARCHIVE: archive, IMITATED_CONTENTS: contents } = process.env;
const isApp = !process.env.ELECTRON_RUN_AS_NODE;

process.execPath = process.argv[0] = IMITATED_BINARY;
process.versions.electron = '45.0.0';
process.execArgv = [];
// Only the app's own process is told where the helper is.
process.helperExecPath = isApp ? process.env.IMITATED_HELPER : '';

// The child runs as Node only when its script is given as a string.
const { fork } = childProcess;
childProcess.fork = (script, ...rest) => {
  if (typeof script !== 'string') return fork(script, ...rest);
  const [args, options = {}] = Array.isArray(rest[0]) ? rest : [[], rest[0]];
  const env = { ...(options.env ?? process.env), ELECTRON_RUN_AS_NODE: '1' };
  return fork(script, args, { execPath: process.helperExecPath, ...options, env });
};

// The archive stays one file. Only imports and the reading half of `fs` see into it: native code, `spawn` and writes do not.
const seesArchive = isApp || !process.env.ELECTRON_NO_ASAR;
const moved = (path, from, to) => (seesArchive && path.startsWith(`${from}/`) ? to + path.slice(from.length) : path);
const movedUrl = (url, from, to) => moved(url, pathToFileURL(from).href, pathToFileURL(to).href);
const extracted = (path) => {
  const text = path instanceof URL ? fileURLToPath(path) : path;
  return typeof text === 'string' ? moved(text, archive, contents) : path;
};

for (const name of ['access', 'createReadStream', 'exists', 'lstat', 'readdir', 'readFile', 'stat']) {
  for (const [owner, key] of [
    [fs, name],
    [fs, `${name}Sync`],
    [fs.promises, name],
  ]) {
    const original = owner[key];
    if (original) owner[key] = (path, ...rest) => original(extracted(path), ...rest);
  }
}
syncBuiltinESMExports();

const dlopen = process.dlopen.bind(process);
process.dlopen = (module, path, ...rest) => dlopen(module, moved(path, archive, `${archive}.unpacked`), ...rest);

const { _resolveFilename: resolveRequired } = Module;
Module._resolveFilename = (request, parent, ...rest) => {
  const from = parent && { id: parent.id, filename: extracted(parent.filename), paths: parent.paths?.map(extracted) };
  return moved(resolveRequired(extracted(request), from, ...rest), contents, archive);
};

registerHooks({
  resolve(specifier, context, next) {
    if (specifier === 'electron' && isApp) return next(new URL('./electron.mjs', import.meta.url).href, context);
    const parentURL = context.parentURL && movedUrl(context.parentURL, archive, contents);
    const result = next(extracted(movedUrl(specifier, archive, contents)), { ...context, parentURL });
    return { ...result, url: movedUrl(result.url, contents, archive) };
  },
  load: (url, context, next) => next(movedUrl(url, archive, contents), context),
});
