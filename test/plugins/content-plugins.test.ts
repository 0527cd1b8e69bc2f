import { describe } from 'vitest';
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
    languageBehaviours(usePluginSite(login, ['polylang']), login);
  });

  describe('Redirection', () => {
    const site = usePluginSite(login, ['redirection']);
    if (login === 'administrator') redirectBehaviours(site);
    else closedPluginBehaviours(site, 'Redirection');
  });
});
