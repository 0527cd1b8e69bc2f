import { afterAll, beforeAll } from 'vitest';
import { type FaultProxy, startFaultProxy } from '../support/fault-proxy.ts';
import { startWordPress, type WordPress } from '../support/wordpress.ts';
import { reviewDesk } from './approvals-setup.ts';

/** One WordPress for the file, with a fresh desk for each test. */
export function useWordPressScreens() {
  let wp: WordPress;
  let proxy: FaultProxy;
  beforeAll(async () => {
    wp = await startWordPress();
    proxy = await startFaultProxy(wp.url);
  });
  afterAll(async () => {
    await proxy?.stop();
    await wp?.close();
  });
  const review = reviewDesk(() => wp.siteFile('admin', { url: proxy.url }));
  return {
    review,
    get wp() {
      return wp;
    },
    get proxy() {
      return proxy;
    },
    addPost: async (title: string, content: string, more = {}): Promise<number> =>
      (await wp.rest('POST', '/wp/v2/posts', { title, content, status: 'publish', ...more })).id,
    stored: async (id: number) =>
      (await wp.sql('SELECT post_title AS title, post_content AS content FROM wp_posts WHERE ID = ?', [id]))[0],
    save: (id: number, fields: object, reason?: string) =>
      review.queue('save_record', { panel: 'posts', id, fields, __reason: reason }),
    publicPage: async (id: number) => (await fetch(`${wp.url}/?p=${id}`)).text(),
  };
}
