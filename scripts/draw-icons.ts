// Renders the pictures in build/. Run it after changing build/icon.svg or the tray's drawing below.
import { join } from 'node:path';
import sharp from 'sharp';
import { root } from './run.ts';

const folder = join(root, 'build');

const tile = '<rect width="16" height="16" rx="3.5" fill="#4263eb"/>';
const waitingDot = '<circle cx="12" cy="4" r="3.5" fill="#ff922b" stroke="#fff"/>';

function panel(colour: string): string {
  return `<g fill="none" stroke="${colour}" stroke-width="1.3" stroke-linecap="round" stroke-linejoin="round">
    <rect x="2.5" y="3.5" width="11" height="9" rx="1.5"/><path d="M5.5 3.5v9M7.8 8.1l1.3 1.3 2.2-2.6"/></g>`;
}

// macOS tints a picture whose name ends in Template to suit the menu bar.
const trays = {
  tray: tile + panel('#fff'),
  trayPending: tile + panel('#fff') + waitingDot,
  trayTemplate: panel('#000'),
};

await sharp(join(folder, 'icon.svg')).toFile(join(folder, 'icon.png'));
for (const [name, drawing] of Object.entries(trays)) {
  const svg = Buffer.from(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16">${drawing}</svg>`);
  await sharp(svg)
    .resize(16)
    .toFile(join(folder, `${name}.png`));
  await sharp(svg)
    .resize(32)
    .toFile(join(folder, `${name}@2x.png`));
}
