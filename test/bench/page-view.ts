import assert from 'node:assert';
import { setTimeout as sleep } from 'node:timers/promises';
import { photo } from '../support/photos.ts';
import type { Bench } from './bench.ts';
import { alternate, milliseconds } from './figures.ts';
import { windows } from './screens.ts';
import { article } from './seeds.ts';

const SIZES = [
  { name: 'a 3 KB article', bytes: 3000, photos: 0 },
  { name: 'a 100 KB article with ten photos', bytes: 100_000, photos: 10 },
];

/** From the click on Page to the frame after the page has loaded, with its pictures, by the window's own clock. */
export function timeToOpen() {
  const start = performance.now();
  document.querySelector<HTMLElement>('input[value=page]')!.click();
  return new Promise<number>((resolve) => {
    const isShown = () => {
      const page = document.querySelector<HTMLIFrameElement>('iframe[title*=after]')?.contentDocument;
      return page?.readyState === 'complete' && page.querySelector('[data-paneldesk-change]');
    };
    const look = () => (isShown() ? setTimeout(() => resolve(performance.now() - start)) : requestAnimationFrame(look));
    look();
  });
}

export async function pageView(bench: Bench) {
  const site = await bench.wordPress();
  const desk = await bench.paneldesk();
  await desk.api.sites.add.mutate({ file: site.siteFile() });
  const agent = await desk.addAgent(site.file);
  const writes = [];
  for (const { name, bytes, photos } of SIZES) {
    let content = article(bytes);
    for (let at = 0; at < photos; at++) {
      const file = await site.upload(`photo-${at}.jpg`, await photo({ seed: at, width: 1024, height: 683 }));
      content += `<!-- wp:image --><figure class="wp-block-image"><img src="${file.source_url}"/></figure><!-- /wp:image -->`;
    }
    const { id } = await site.rest('POST', '/wp/v2/posts', { title: name, content, status: 'publish' });
    const edits = [{ find: '<p>5. ', replace: '<p>Five. ' }];
    const write = (await agent.call('edit_text', { panel: 'posts', id, field: 'content', edits })).approval_id;
    const change = (await desk.api.approvals.get.query({ write })).changes[0]!.id;
    while ((await desk.api.pages.view.query({ change })).state === 'saving') await sleep(100);
    writes.push({ name, write, change });
  }
  await site.stop();
  const open = await windows(bench);
  for (const { name, write, change } of writes) {
    const working: number[] = [];
    const { opening, drawing } = await alternate(
      { rounds: 11 },
      {
        async opening() {
          const page = await open(desk.ui);
          await page.evaluate((id) => void (location.hash = `/approvals/${id}`), write);
          await page.locator('article ins').first().waitFor();
          const tools = await page.context().newCDPSession(page);
          await tools.send('Performance.enable', { timeDomain: 'threadTicks' });
          const time = await page.evaluate(timeToOpen);
          const { metrics } = await tools.send('Performance.getMetrics');
          working.push(metrics.find((metric) => metric.name === 'TaskDuration')!.value * 1000);
          return time;
        },
        drawing: () =>
          milliseconds(async () => assert.equal((await desk.api.pages.view.query({ change })).state, 'drawn')),
      },
    );
    bench.report.figure({
      work: `Opening the Page view of ${name}, with the site down`,
      unit: 'ms',
      values: opening,
      limit: 300,
    });
    bench.report.figure({ work: "Of that, the window's processor time", unit: 'ms', values: working });
    bench.report.figure({ work: "Of that, the server's answer", unit: 'ms', values: drawing });
  }
}
