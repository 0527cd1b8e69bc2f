import { createHash } from 'node:crypto';
import { crc32, deflateSync } from 'node:zlib';

const SIGNATURE = Buffer.from('89504e470d0a1a0a', 'hex');
const SKY_SHADES = 64;
const SUN = SKY_SHADES;
const RIDGES = 3;

function uint32(value: number): Buffer {
  const buffer = Buffer.alloc(4);
  buffer.writeUInt32BE(value);
  return buffer;
}

function chunk(type: string, data: Buffer): Buffer {
  const body = Buffer.concat([Buffer.from(type), data]);
  return Buffer.concat([uint32(data.length), body, uint32(crc32(body))]);
}

function tint(hue: number, lightness: number): number[] {
  return [0, 2, 4].map((phase) => Math.min(255, lightness + 42 * Math.cos(hue + (phase * Math.PI) / 3)));
}

/** A PNG of hills under a sun. The same words always give the same picture. */
export function drawPicture(words: string, width: number, height: number): Buffer {
  const seed = createHash('sha256').update(words).digest();
  const chance = (index: number): number => seed.readUInt8(index) / 255;
  const hue = 2 * Math.PI * chance(0);
  const palette = [
    ...Array.from({ length: SKY_SHADES }, (_, shade) => tint(hue + shade / 50, 165 + shade)),
    [255, 246, 214],
    ...Array.from({ length: RIDGES }, (_, ridge) => tint(hue, 135 - 38 * ridge)),
  ];

  const sunX = width * (0.15 + 0.7 * chance(1));
  const sunY = height * (0.2 + 0.2 * chance(2));
  // Each line starts with its filter type, which stays 0.
  const lines = Buffer.alloc((width + 1) * height);
  for (let x = 0; x < width; x++) {
    const tops = Array.from({ length: RIDGES }, (_, ridge) => {
      const wave = Math.sin((x / width) * (4 + 6 * chance(3 + ridge)) + 7 * chance(9 + ridge));
      return height * (0.55 + 0.14 * ridge + 0.07 * wave);
    });
    for (let y = 0; y < height; y++) {
      const ridge = tops.findLastIndex((top) => y > top);
      const inSun = (x - sunX) ** 2 + (y - sunY) ** 2 < (height / 9) ** 2;
      const sky = inSun ? SUN : Math.floor((y / height) * SKY_SHADES);
      lines[y * (width + 1) + x + 1] = ridge < 0 ? sky : SUN + 1 + ridge;
    }
  }

  const eightBitPalette = Buffer.from([8, 3, 0, 0, 0]);
  return Buffer.concat([
    SIGNATURE,
    chunk('IHDR', Buffer.concat([uint32(width), uint32(height), eightBitPalette])),
    chunk('PLTE', Buffer.from(palette.flat())),
    chunk('IDAT', deflateSync(lines)),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}
