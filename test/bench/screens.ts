import type { Page } from 'playwright-core';
import { buildRenderer, goTo, startBrowser } from '../support/browser.ts';
import { type Desk, startDesk, type TestAgent } from '../support/desk.ts';
import { startTestStandIn, type TestStandIn } from '../support/stand-in.ts';

const ROUNDS = 5;
/** A quick reviewer's look at one item. */
const READING_MS = 1000;

interface Bench {
  desk: Desk;
  site: TestStandIn;
  agent: TestAgent;
  /** A fresh window, on a screen other than the queue. */
  open: () => Promise<Page>;
}

async function withScreens<Figures>(measure: (bench: Bench) => Promise<Figures>) {
  const [site, browser, rendererFolder] = await Promise.all([startTestStandIn(), startBrowser(), buildRenderer()]);
  const desk = await startDesk({ rendererFolder });
  try {
    const agent = await desk.addAgent(await desk.addSite(site.tokenFile()));
    async function open() {
      const page = await browser.open(desk.ui);
      await goTo(page, '/history');
      await page.getByRole('heading', { name: 'History' }).waitFor();
      await page.reload();
      await page.getByRole('heading', { name: 'History' }).waitFor();
      return page;
    }
    const figures = await measure({ desk, site, agent, open });
    await browser.finishTest();
    return figures;
  } finally {
    await browser.close();
    await desk.close();
    await site.close();
  }
}

/** From an address or a key to the frame after `selector` shows other text than it did, by the page's own clock. */
function timeToShow(page: Page, action: { hash: string } | { key: string }, selector: string) {
  return page.evaluate(
    async ([act, wanted]) => {
      const read = () => document.querySelector(wanted)?.textContent;
      const [before, start] = [read(), performance.now()];
      if ('hash' in act) location.hash = act.hash;
      else document.body.dispatchEvent(new KeyboardEvent('keydown', { key: act.key, bubbles: true }));
      do await new Promise(requestAnimationFrame);
      while ((!read() || read() === before) && performance.now() - start < 20_000);
      if (!read() || read() === before) throw new Error(`Nothing new showed in ${wanted}.`);
      await new Promise((painted) => setTimeout(painted));
      return performance.now() - start;
    },
    [action, selector] as const,
  );
}

const median = (times: number[]) => Math.round(times.toSorted((a, b) => a - b)[times.length >> 1]!);

/** Medians in milliseconds. The first write is an agent's; the rest are copies of it, stored directly. */
export function queueFigures(pending = 10_000) {
  return withScreens(async ({ desk, agent, open }) => {
    const queued = await agent.call('set_field', { panel: 'articles', field: 'title', id: 1, value: 'New title' });
    const { stored } = desk.core.writes;
    const { siteId, agentId, runId, tool } = stored.write(queued.approval_id);
    const { plan } = stored.changesOf(queued.approval_id)[0]!;
    desk.core.store.transaction(() => {
      for (let number = 1; number < pending; number++) {
        const title = `${plan.title} ${number}`;
        const reason = `Reason ${Math.floor(number / 100)}`;
        const id = stored.addWrite({ siteId, agentId: agentId!, runId: runId!, tool, title, reason });
        stored.addChanges(id, [{ plan: { ...plan, title }, recordKey: `copy ${number}`, needs: [] }]);
      }
    });

    const times = { open: [] as number[], next: [] as number[], approve: [] as number[] };
    let page: Page | undefined;
    for (let round = 0; round < ROUNDS; round++) {
      await page?.close();
      page = await open();
      times.open.push(await timeToShow(page, { hash: '/approvals' }, 'article ins'));
    }
    for (const [name, key] of Object.entries({ next: 'j', approve: 'a' })) {
      for (let round = 0; round < ROUNDS; round++) {
        await page!.waitForTimeout(READING_MS);
        times[name as 'next' | 'approve'].push(await timeToShow(page!, { key }, 'h2'));
      }
    }
    return { pending, openMs: median(times.open), nextMs: median(times.next), approveToNextMs: median(times.approve) };
  });
}

/** For an article with one edit, and with an edit in every paragraph. A task under 50 ms is reported as 0. */
export function longArticleFigures(bytes = 200_000) {
  return withScreens(async ({ site, agent, open }) => {
    const sentence = 'The path widens beside the old boatyard, where <b>benches</b> stand in the shade. ';
    const paragraphs = Math.ceil(bytes / (sentence.length * 4));
    const body = Array.from({ length: paragraphs }, (_, number) => `<p>${number}. ${sentence.repeat(4)}</p>`).join(
      '\n',
    );

    async function show(id: number, edited: string) {
      await site.sql('UPDATE CRM_articles SET body = ? WHERE id = ?', [body, id]);
      const queued = await agent.call('save_record', { panel: 'articles', id, fields: { body: edited } });
      const page = await open();
      await page.evaluate(() => {
        const note = (list: PerformanceObserverEntryList) =>
          list.getEntries().forEach(({ duration }) => performance.mark('long', { detail: duration }));
        new PerformanceObserver(note).observe({ type: 'longtask' });
      });
      const shownMs = await timeToShow(page, { hash: `/approvals/${queued.approval_id}` }, 'article ins');
      await page.getByRole('status', { name: 'Loading' }).waitFor({ state: 'detached' });
      const tasks = await page.evaluate(() =>
        (performance.getEntriesByName('long') as PerformanceMark[]).map(({ detail }) => detail as number),
      );
      await page.close();
      return { shownMs: Math.round(shownMs), longestTaskMs: Math.max(0, ...tasks) };
    }
    return {
      bytes: body.length,
      oneEdit: await show(1, body.replace('<p>300. The', '<p>300. A')),
      everyParagraph: await show(2, body.replaceAll('. The path widens', '. A trail opens')),
    };
  });
}

if (import.meta.main) console.log({ queue: await queueFigures(), article: await longArticleFigures() });
