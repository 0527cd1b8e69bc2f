import { join } from 'node:path';
import { packageRoot } from '../server/common/layout.ts';

export function picture(name: 'icon' | 'tray' | 'trayPending' | 'trayTemplate'): string {
  return join(packageRoot, 'build', `${name}.png`);
}
