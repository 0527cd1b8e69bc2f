import { describe } from 'vitest';
import { coreBehaviours } from './behaviours/core.ts';
import { lacksPluginSite, LOGINS, usePluginSite } from './plugin-site.ts';

const PLUGINS = [
  'elementor',
  'wordpress-seo',
  'woocommerce',
  'the-events-calendar',
  'secure-custom-fields',
  'cache-enabler',
];

describe.skipIf(lacksPluginSite).each(LOGINS)("WordPress's own parts among plugins, as an %s", (login) => {
  coreBehaviours(usePluginSite(login, PLUGINS), login);
});
