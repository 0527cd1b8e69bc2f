import i18next from 'i18next';
import { initReactI18next, useTranslation } from 'react-i18next';

export type Language = 'en' | 'he';

export function systemLanguage(): Language {
  return navigator.language.startsWith('he') ? 'he' : 'en';
}

/** Keeps a name in the other script from reordering the sentence around it. */
function isolate(value: string): string {
  const foreign = i18next.language === 'he' ? /[a-z]/i : /[\p{Script=Hebrew}\p{Script=Arabic}\p{Bidi_Control}]/u;
  return foreign.test(value) ? `\u2068${value}\u2069` : value;
}

void i18next.use(initReactI18next).init({
  lng: systemLanguage(),
  fallbackLng: 'en',
  resources: {},
  initAsync: false,
  keySeparator: false,
  // React escapes the text, so this step is free to isolate instead.
  interpolation: { escapeValue: true, escape: isolate },
});

export { i18next };

export function useLanguage(): Language {
  return useTranslation().i18n.language === 'he' ? 'he' : 'en';
}
