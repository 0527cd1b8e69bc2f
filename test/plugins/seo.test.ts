import { describe } from 'vitest';
import { rankMathBehaviours, yoastBehaviours } from './behaviours/seo.ts';
import { lacksPluginSite, LOGINS, usePluginSite } from './plugin-site.ts';

// An editor has no products.
const otherPanel = { administrator: 'product', editor: 'pages' };

describe.skipIf(lacksPluginSite).each(LOGINS)('Yoast SEO, as an %s', (login) => {
  const site = usePluginSite(login, ['wordpress-seo', 'woocommerce', 'cache-enabler']);
  yoastBehaviours(site, login, otherPanel[login]);
});

describe.skipIf(lacksPluginSite).each(LOGINS)('Rank Math, as an %s', (login) => {
  const site = usePluginSite(login, ['seo-by-rank-math', 'woocommerce', 'cache-enabler']);
  rankMathBehaviours(site, otherPanel[login]);
});
