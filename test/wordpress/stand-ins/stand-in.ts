import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** A small plugin of this folder, as `addPlugin` takes it. */
export const standIn = (name: string) =>
  readFileSync(join(import.meta.dirname, `${name}.php`), 'utf8').replace('<?php', '');
