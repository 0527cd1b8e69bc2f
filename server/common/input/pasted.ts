import { homedir } from 'node:os';

/** Explorer's "Copy as path" adds quotation marks, and a Hebrew page may add direction marks. */
export function unwrapped(typed: string): string {
  return typed
    .replace(/\p{Bidi_Control}/gu, '')
    .trim()
    .replace(/^(["'])(.*)\1$/, '$2');
}

export function pastedPath(typed: string): string {
  return unwrapped(typed).replace(/^~(?=[\\/]|$)/, () => homedir());
}
