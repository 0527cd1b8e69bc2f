import { describe, expect, it, onTestFinished } from 'vitest';
import { lacksChromium, launchChromium, screenshot } from '../support/browser.ts';
import { lacksWordPress, startWordPress } from '../support/wordpress.ts';

describe.skipIf(lacksWordPress || lacksChromium)('the WordPress that the tests run on', () => {
  it('shows a post in its theme and in the block editor, with every script and style', async () => {
    const wp = await startWordPress();
    onTestFinished(() => wp.close());
    const content = '<!-- wp:paragraph --><p>שלום from a block</p><!-- /wp:paragraph -->';
    const post = await wp.rest('POST', '/wp/v2/posts', { title: 'Greeting', content, status: 'publish' });

    const browser = await launchChromium();
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    await page.route(
      (url) => url.protocol.startsWith('http') && url.hostname !== '127.0.0.1',
      (request) => request.abort(),
    );
    const faults: string[] = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('response', (reply) => reply.status() >= 400 && faults.push(`${reply.status()} ${reply.url()}`));

    await page.goto(post.link);
    expect(await page.locator('main .wp-block-post-content').innerText()).toBe('שלום from a block');
    await screenshot(page, 'wordpress-post');

    await page.request.post(`${wp.url}/wp-login.php`, {
      form: { log: 'editor', pwd: wp.users.editor.loginPassword },
      maxRedirects: 0,
    });
    await page.goto(`${wp.url}/wp-admin/post.php?post=${post.id}&action=edit`);
    const paragraph = page.frameLocator('[name=editor-canvas]').locator('[data-type="core/paragraph"]');
    expect(await paragraph.innerText({ timeout: 90_000 })).toBe('שלום from a block');
    await screenshot(page, 'wordpress-editor');
    expect(faults).toEqual([]);
  });
});
