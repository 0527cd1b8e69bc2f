import express, { type Router } from 'express';
import type { Core } from '../../core.ts';
import { Authorisations, RETURN_PATH } from '../../sites/wordpress/login/authorisation.ts';

const underWay = new WeakMap<Core, Authorisations>();

export function authorisationsOf(core: Core): Authorisations {
  if (!underWay.has(core)) underWay.set(core, new Authorisations());
  return underWay.get(core)!;
}

const ENDINGS = {
  approved: {
    en: ['WordPress has approved Paneldesk', 'Close this tab and carry on in Paneldesk.'],
    he: ['Paneldesk קיבל אישור מוורדפרס', 'סגרו את הלשונית הזו והמשיכו ב-Paneldesk.'],
  },
  declined: {
    en: ['Nothing was connected', 'Close this tab. You can try again in Paneldesk.'],
    he: ['האתר לא חובר', 'סגרו את הלשונית הזו. אפשר לנסות שוב ב-Paneldesk.'],
  },
  expired: {
    en: ['This link has expired', 'Go back to Paneldesk and log in with WordPress again.'],
    he: ['תוקף הקישור פג', 'חזרו אל Paneldesk והתחברו שוב דרך וורדפרס.'],
  },
};

function closingPage(ending: keyof typeof ENDINGS, language: 'en' | 'he'): string {
  const [title, advice] = ENDINGS[ending][language];
  return `<!doctype html><html lang="${language}" dir="${language === 'he' ? 'rtl' : 'ltr'}">
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<link rel="icon" href="/logo.svg"><title>Paneldesk</title>
<main style="margin-top:28vh;text-align:center;font-family:system-ui,sans-serif">
<img src="/logo.svg" alt="" width="48" height="48"><h1 style="font-size:1.5rem">${title}</h1><p>${advice}</p></main>`;
}

/** Where WordPress sends the user's browser back to. It is outside the API's secret: the one-time id guards it. */
export function authorisedEndpoint(core: Core, pageHeaders: Record<string, string>): Router {
  return express.Router().get(`${RETURN_PATH}/:id`, (request, response) => {
    response.set({ ...pageHeaders, 'cache-control': 'no-store' });
    const { id } = request.params;
    if (Object.hasOwn(ENDINGS, id)) {
      const { language } = core.settings.get();
      const browserLanguage = request.acceptsLanguages('en', 'he') === 'he' ? 'he' : 'en';
      response.send(closingPage(id as keyof typeof ENDINGS, language === 'system' ? browserLanguage : language));
      return;
    }
    const { user_login: user, password } = request.query;
    const login = typeof user === 'string' && typeof password === 'string' ? { user, password } : undefined;
    const taken = authorisationsOf(core).answer(id, login);
    taken?.catch((error: unknown) => core.log.fault('finishing a WordPress login', error));
    // Always onwards, so that the password does not stay in the address bar.
    response.redirect(303, `${RETURN_PATH}/${taken ? (login ? 'approved' : 'declined') : 'expired'}`);
  });
}
