// Plain JavaScript with no dependencies: this runs before anything is installed, and on a Node too old for the rest.
const { existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } = process.getBuiltinModule('node:fs');
const path = process.getBuiltinModule('node:path');

const NODE_MAJOR = 24;
const RELAUNCHED = 'PANELDESK_RELAUNCHED';

/**
 * Imports `entry` on a Node that is new enough: this one, or else one from conda-forge that runs this same command.
 * @param {URL} entry
 * @returns {Promise<void>}
 */
export async function launch(entry) {
  if (Number.parseInt(process.versions.node) < NODE_MAJOR) return relaunch(await condaNode());
  if (process.env[RELAUNCHED]) {
    delete process.env[RELAUNCHED];
    // Whoever kills the launcher outright means to kill this process.
    process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
    process.channel?.unref();
  }
  await import(entry.href);
}

/** @returns {Promise<string>} */
async function condaNode() {
  const { homedir } = await import('node:os');
  const cache = path.join(process.env.XDG_CACHE_HOME || path.join(homedir(), '.cache'), 'paneldesk');
  const prefix = path.join(cache, `node-${NODE_MAJOR}`);
  const node = path.join(prefix, process.platform === 'win32' ? 'node.exe' : 'bin/node');
  const tooOld = `Paneldesk needs Node ${NODE_MAJOR}, and this is Node ${process.versions.node}`;
  if (!existsSync(node)) {
    const { spawnSync } = await import('node:child_process');
    if (spawnSync('micromamba', ['--version']).error) fail(`${tooOld}: install a newer one from https://nodejs.org.`);
    console.error(`Fetching Node ${NODE_MAJOR} from conda-forge with micromamba, once, into ${cache}.`);
    mkdirSync(cache, { recursive: true });
    // Made beside its final name and then linked, so that an interrupted or parallel start never sees half of it.
    const made = path.join(mkdtempSync(`${prefix}-`), 'env');
    const create = ['create', '-qy', '-p', made, '--override-channels', '-c', 'conda-forge', `nodejs=${NODE_MAJOR}`];
    const { status } = spawnSync('micromamba', create, { stdio: ['ignore', 2, 2] });
    if (status === 0 && !existsSync(node)) {
      rmSync(prefix, { recursive: true, force: true });
      symlinkSync(made, prefix, 'junction');
    } else rmSync(path.dirname(made), { recursive: true, force: true });
    if (!existsSync(node)) fail(`${tooOld}. micromamba could not fetch it: install it from https://nodejs.org.`);
  }
  console.error(`${tooOld}: using Node ${NODE_MAJOR} from conda-forge.`);
  return node;
}

/**
 * @param {string} node
 * @returns {Promise<void>}
 */
async function relaunch(node) {
  const { spawn } = await import('node:child_process');
  const child = spawn(node, process.argv.slice(1), {
    stdio: ['inherit', 'inherit', 'inherit', 'ipc'],
    env: { ...process.env, [RELAUNCHED]: '1', PATH: `${path.dirname(node)}${path.delimiter}${process.env.PATH}` },
  });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => child.kill(signal));
  child.on('exit', (code) => process.exit(code ?? 1));
}

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(message);
  process.exit(1);
}
