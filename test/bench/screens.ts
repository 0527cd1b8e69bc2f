import type { Page } from 'playwright-core';
import { goTo, startBrowser } from '../support/browser.ts';
import type { Bench } from './bench.ts';
import { alternate } from './figures.ts';
import { deskWithQueue } from './overhead.ts';
import { addPosts, article, setContent } from './seeds.ts';

const ROUNDS = 5;
/** A quick reviewer's look at one item. */
const READING_MS = 700;
const LOADING = 'main output[aria-label^=Loading]';

/** From an address or a key to the frame after `selector` shows other text and nothing is loading, by the page's own clock. */
export function timeToShow(page: Page, action: { hash: string } | { key: string }, selector: string) {
  return page.evaluate(
    async ([act, wanted, loading]) => {
      const read = () => document.querySelector(wanted)?.textContent;
      const [before, start] = [read(), performance.now()];
      if ('hash' in act) location.hash = act.hash;
      else document.body.dispatchEvent(new KeyboardEvent('keydown', { key: act.key, bubbles: true }));
      do {
        await new Promise(requestAnimationFrame);
        if (performance.now() - start > 20_000)
          throw new Error(`Nothing new showed in ${wanted} after ${JSON.stringify(act)}.`);
      } while (!read() || read() === before || document.querySelector(loading));
      await new Promise((painted) => setTimeout(painted));
      return performance.now() - start;
    },
    [action, selector, LOADING] as const,
  );
}

/** Answers a function that opens a fresh window, which has loaded nothing but one small screen. */
export async function windows(bench: Bench) {
  const browser = bench.adopt(await startBrowser(), (running) => running.close());
  return async (ui: string) => {
    await browser.finishTest();
    const page = await browser.open(ui);
    await goTo(page, '/history');
    await page.reload();
    await page.getByRole('heading', { name: 'History', level: 1 }).waitFor();
    return page;
  };
}

export async function screens(bench: Bench) {
  const { report } = bench;
  const site = await bench.wordPress();
  const ids = await addPosts(site, 3);
  const { ui, agent } = await deskWithQueue(bench, site, { calls: 1 });
  const open = await windows(bench);
  let page: Page;
  const { opening } = await alternate(
    { rounds: ROUNDS },
    { opening: async () => timeToShow((page = await open(ui)), { hash: '/approvals' }, 'article ins') },
  );
  report.figure({ work: 'Opening the queue of 10,000 pending writes', unit: 'ms', values: opening, limit: 300 });
  const { next } = await alternate(
    { rounds: ROUNDS * 2 },
    { next: () => page.waitForTimeout(READING_MS).then(() => timeToShow(page, { key: 'j' }, 'h2')) },
  );
  report.figure({ work: 'Showing its next item', unit: 'ms', values: next, limit: 50 });

  const text = article(200_000);
  const edits = {
    'one edit': text.replace('<p>300. The', '<p>300. A'),
    'an edit in every paragraph': text.replaceAll('. The path widens', '. A trail opens'),
  };
  for (const [name, content] of Object.entries(edits)) {
    const id = ids.pop()!;
    await setContent(site, [id], text);
    const queued = await agent.call('save_record', { panel: 'posts', id, fields: { content } });
    page = await open(ui);
    await page.evaluate(() => {
      // A timer that is late shows how long the page could not answer a click.
      let last = performance.now();
      setInterval(() => {
        performance.mark('beat', { detail: performance.now() - last });
        last = performance.now();
      });
    });
    const shownMs = await timeToShow(page, { hash: `/approvals/${queued.approval_id}` }, 'article ins');
    const gaps = await page.evaluate(() =>
      (performance.getEntriesByName('beat') as PerformanceMark[]).map(({ detail }) => detail as number),
    );
    report.figure({ work: `Showing the diff of a 200 KB article with ${name}`, unit: 'ms', values: [shownMs] });
    report.figure({
      work: 'The same: the longest pause of the page',
      unit: 'ms',
      values: [Math.max(...gaps)],
      limit: 200,
    });
  }
}
