import { afterAll, afterEach, beforeAll, beforeEach } from 'vitest';
import { buildRenderer, type PageOptions, startBrowser, type TestBrowser } from '../support/browser.ts';
import { type Desk, startDesk } from '../support/desk.ts';

/** One browser for the file, and for each test a desk on an empty data folder. */
export function deskInBrowser() {
  let rendererFolder: string;
  const app = {
    browser: undefined as unknown as TestBrowser,
    desk: undefined as unknown as Desk,
    open: (options?: PageOptions, ui?: string) => app.browser.open(ui ?? app.desk.ui, options),
  };
  beforeAll(async () => {
    [app.browser, rendererFolder] = await Promise.all([startBrowser(), buildRenderer()]);
  });
  beforeEach(async () => {
    app.desk = await startDesk({ rendererFolder });
  });
  afterEach(() => app.browser.finishTest().finally(() => app.desk.close()));
  afterAll(() => app.browser?.close());
  return app;
}
