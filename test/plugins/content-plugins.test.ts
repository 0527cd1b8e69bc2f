import { beforeAll, describe } from 'vitest';
import { acfBehaviours } from './behaviours/acf.ts';
import { closedPluginBehaviours } from './behaviours/closed-plugin.ts';
import { eventBehaviours } from './behaviours/events.ts';
import { formBehaviours } from './behaviours/forms.ts';
import { languageBehaviours } from './behaviours/languages.ts';
import { redirectBehaviours } from './behaviours/redirects.ts';
import { lacksPluginSite, LOGINS, usePluginSite } from './plugin-site.ts';

describe.skipIf(lacksPluginSite).each(LOGINS)('as an %s', (login) => {
  describe('Secure Custom Fields', () => {
    acfBehaviours(usePluginSite(login, ['secure-custom-fields']), login);
  });
  describe('Contact Form 7', () => {
    formBehaviours(usePluginSite(login, ['contact-form-7']));
  });
  describe('The Events Calendar', () => {
    eventBehaviours(usePluginSite(login, ['the-events-calendar']));
  });

  describe('Polylang', () => {
    const site = usePluginSite(login, ['polylang']);
    beforeAll(async () => {
      const present = (await site.rest('GET', '/pll/v1/languages')).map(({ locale }: { locale: string }) => locale);
      for (const locale of ['en_US', 'he_IL'])
        if (!present.includes(locale)) await site.rest('POST', '/pll/v1/languages', { locale });
      await site.rest('POST', '/pll/v1/settings', { default_lang: 'en' });
      // Polylang joins the REST index only with its first language, and a check reads that anew.
      await site.desk.core.sites.recheck(site.desk.core.sites.named('site'));
    });
    languageBehaviours(site, login);
  });

  describe('Redirection', () => {
    const site = usePluginSite(login, ['redirection']);
    beforeAll(async () => {
      // What its setup wizard does.
      for (let step = 0; step < 10 && (await site.rest('POST', '/redirection/v1/plugin/data', {})).inProgress; step++);
    });
    if (login === 'administrator') redirectBehaviours(site);
    else closedPluginBehaviours(site, 'Redirection');
  });
});
