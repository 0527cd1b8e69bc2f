import {
  chmodSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { ConfigFile, MAX_CONFIG_MEGABYTES } from '../../server/clients/config-file.ts';
import { isWindows } from '../support/programs.ts';
import { scratchFolder } from '../support/scratch.ts';

let folder: ReturnType<typeof scratchFolder>;
let file: string;
beforeEach(() => {
  folder = scratchFolder('config');
  file = join(folder.path, 'mcp.json');
});
afterEach(() => folder.remove());

const open = () => new ConfigFile({ label: 'Cursor', file, section: 'mcpServers' });
const add = () => open().save({ remove: [], add: { name: 'ours', entry: { command: 'x' } } });
const modeOf = (path) => statSync(path).mode & 0o777;

describe("saving a client's settings", () => {
  it('makes a missing file that only its owner can read', () => {
    add();
    expect(JSON.parse(readFileSync(file, 'utf8'))).toEqual({ mcpServers: { ours: { command: 'x' } } });
    if (isWindows) return;
    expect(modeOf(file)).toBe(0o600);
  });

  it.skipIf(isWindows)(
    'writes through a link, keeps the byte order mark, and leaves the file and its backup private',
    () => {
      const target = join(folder.path, 'dotfile.json');
      const original = '\uFEFF{"שם": "דנה"}';
      writeFileSync(target, original);
      chmodSync(target, 0o640);
      symlinkSync(target, file);
      add();
      expect(lstatSync(file).isSymbolicLink()).toBe(true);
      expect(readFileSync(target, 'utf8')).toMatch(/^\uFEFF\{[^]*"ours"[^]*"שם": "דנה"\}$/);
      expect(modeOf(target)).toBe(0o600);
      expect(readFileSync(`${file}.paneldesk-backup`, 'utf8')).toBe(original);
      expect(modeOf(`${file}.paneldesk-backup`)).toBe(0o600);
    },
  );

  it('writes nothing when nothing changes', () => {
    open().save({ remove: ['ours'] });
    expect(readdirSync(folder.path)).toEqual([]);
  });

  it.each([
    ['client_config_invalid', /line 2/, Buffer.from('{\n"a" 1}')],
    ['client_config_encoding', /UTF-8/, Buffer.from('\uFEFF{}', 'utf16le')],
    ['client_config_encoding', /UTF-8/, Buffer.from('{"a": "\xE3\xF0\xE4"}', 'latin1')],
  ])('leaves a file alone and explains: %s', (code, words, bytes) => {
    writeFileSync(file, bytes);
    expect(add).toThrow(expect.objectContaining({ code, message: expect.stringMatching(words) }));
    expect(readFileSync(file)).toEqual(bytes);
    expect(readdirSync(folder.path)).toEqual(['mcp.json']);
  });

  it('does not replace a broken link', () => {
    symlinkSync(join(folder.path, 'unmounted', 'mcp.json'), file);
    expect(add).toThrow(expect.objectContaining({ code: 'client_config_blocked' }));
    expect(lstatSync(file).isSymbolicLink()).toBe(true);
  });

  it('does not replace a read-only file', () => {
    writeFileSync(file, '{}', { mode: 0o444 });
    expect(add).toThrow(expect.objectContaining({ code: 'client_config_blocked' }));
    expect(readFileSync(file, 'utf8')).toBe('{}');
  });

  it('refuses a file past the size limit', () => {
    writeFileSync(file, '{}');
    truncateSync(file, MAX_CONFIG_MEGABYTES * 2 ** 20 + 1);
    expect(open).toThrow(expect.objectContaining({ code: 'client_config_too_large' }));
  });
});
