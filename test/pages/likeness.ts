import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import sharp from 'sharp';
import type { TestBrowser } from '../support/browser.ts';
import type { Desk } from '../support/desk.ts';

/** A changed word is more than twice this. */
const MOST_DIFFERING_PIXELS = 40;

const HEIGHT = 1400;
const LIFTED = `iframe:popover-open { position: fixed; inset: 0; margin: 0; padding: 0; transform: none !important; height: ${HEIGHT}px !important }`;
const SCREENS = ['Desktop', 'Phone'] as const;

/** A picture with smooth shading and a shape of its own, since sites resize and compress what they are given. */
export function picture(hue: number, width = 960, height = 540) {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">
    <rect width="100%" height="100%" fill="hsl(${hue},70%,45%)"/><circle cx="40%" cy="50%" r="120" fill="hsl(${hue + 150},70%,70%)"/></svg>`;
  return sharp(Buffer.from(svg)).blur(12).png().toBuffer();
}

export async function choose(page: Page, group: string, option: string) {
  await page.getByRole('radiogroup', { name: group }).getByText(option, { exact: true }).last().click();
}

export async function openPageView(page: Page) {
  await choose(page, 'How to show the change', 'Page');
}

export async function frameOf(page: Page, side: 'before' | 'after') {
  const element = page.getByTitle(`The page ${side} the change`);
  const frame = (await (await element.elementHandle())!.contentFrame())!;
  await frame.locator('[data-paneldesk-change]').first().waitFor({ state: 'attached' });
  await frame.waitForLoadState();
  return { element, frame };
}

/** A picture that the site has resized differs by a shade, which does not count. */
async function differingPixels(first: Buffer, second: Buffer, height: number) {
  const shades = (png: Buffer) => sharp(png).removeAlpha().raw().toBuffer();
  const [a, b] = await Promise.all([shades(first), shades(second)]);
  const end = (a.length / HEIGHT) * Math.min(Math.ceil(height), HEIGHT);
  const differs = (at: number) => Math.abs(a[at]! - b[at]!) > 60;
  let count = 0;
  for (let at = 0; at < end; at += 3) if (differs(at) || differs(at + 1) || differs(at + 2)) count++;
  return count;
}

interface Comparison {
  name: string;
  writes: number[];
  /** The page's address once the writes are applied. */
  address: () => string | Promise<string>;
  /** For a borrowed page, whose lists of other posts cannot be the new one's. */
  downToChange?: boolean;
}

/**
 * Photographs the Page view of the last write at both widths, approves, and photographs the real page.
 * Answers how many pixels differ at worst, and at best for the side before the change, which shows that the measure can fail.
 */
export async function compareWithSite(
  desk: Desk,
  browser: TestBrowser,
  { name, writes, address, downToChange }: Comparison,
) {
  const page = await browser.open(desk.ui, { route: `/approvals/${writes.at(-1)}`, width: 1280, height: HEIGHT });
  await openPageView(page);
  await page.addStyleTag({ content: LIFTED });
  await page.getByRole('checkbox', { name: 'Mark the change' }).uncheck();
  await choose(page, 'Screen size', 'Phone');
  await frameOf(page, 'after');
  const hasBefore = (await page.getByTitle('The page before the change').count()) > 0;
  const notes = (await page.getByRole('note').allTextContents()).join(' ');
  const shots = [];
  for (const screen of SCREENS) {
    await choose(page, 'Screen size', screen);
    for (const side of hasBefore ? (['before', 'after'] as const) : (['after'] as const)) {
      if (screen === 'Desktop') await choose(page, 'Before or after', side === 'before' ? 'Before' : 'After');
      const { element, frame } = await frameOf(page, side);
      // Lifted out of the review at its own size, and onto whole pixels.
      await element.evaluate((iframe) => ((iframe.popover = 'manual'), iframe.showPopover()));
      const place = await frame.evaluate(async () => {
        await document.fonts.ready;
        scrollTo(0, 0);
        const bottoms = [...document.querySelectorAll('[data-paneldesk-change=here]')].map(
          (one) => one.getBoundingClientRect().bottom,
        );
        return { width: innerWidth, height: innerHeight, bottom: Math.max(...bottoms) };
      });
      shots.push({
        screen,
        side,
        place,
        png: await page.screenshot({ clip: { x: 0, y: 0, width: place.width, height: HEIGHT } }),
      });
      await element.evaluate((iframe) => void (iframe.popover = null));
    }
  }

  await desk.approve(...writes);
  const real = await page.context().newPage();
  const counts = { before: [] as number[], after: [] as number[] };
  const folder = process.env.PANELDESK_SCREENSHOTS;
  for (const [screen, own] of Map.groupBy(shots, (shot) => shot.screen)) {
    await real.setViewportSize({ width: own[0]!.place.width, height: own[0]!.place.height });
    await real.goto(await address());
    await real.evaluate(() =>
      Promise.all([document.fonts.ready, ...[...document.images].map((image) => image.decode())]).then(() => undefined),
    );
    const png = await real.screenshot();
    if (folder) writeFileSync(join(folder, `${name}-${screen}-real.png`), png);
    for (const shot of own) {
      if (folder) writeFileSync(join(folder, `${name}-${screen}-${shot.side}.png`), shot.png);
      counts[shot.side].push(await differingPixels(shot.png, png, downToChange ? shot.place.bottom : Infinity));
    }
  }
  if (folder) writeFileSync(join(folder, `${name}.json`), JSON.stringify({ ...counts, notes }));
  return {
    matches: Math.max(...counts.after) <= MOST_DIFFERING_PIXELS || counts.after,
    differsFromBefore: Math.min(...counts.before) > MOST_DIFFERING_PIXELS,
    notes,
  };
}

export const ALIKE = { matches: true, differsFromBefore: true };
