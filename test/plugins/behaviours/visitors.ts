import { randomBytes } from 'node:crypto';
import type { TestSite } from '../plugin-site.ts';

/** A word that no earlier run has left on the site. */
export const freshWord = () => `w${randomBytes(4).toString('hex')}`;

/** Made behind Paneldesk's back, and visited once, so that every cache holds it. */
export async function publish(site: TestSite, panel: string, fields: object = {}) {
  const { id, link } = await site.rest('POST', `/wp/v2/${panel}`, { title: freshWord(), status: 'publish', ...fields });
  const html = async () => (await site.visit(link)).html;
  await html();
  return { record: { panel, id: id as number }, html };
}

export async function warningsOf(site: TestSite): Promise<string> {
  const checks = await site.desk.core.sites.recheck(site.desk.core.sites.named('site'));
  return JSON.stringify(checks);
}
