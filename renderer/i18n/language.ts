import i18next from 'i18next';
import { initReactI18next, useTranslation } from 'react-i18next';
import { isolated } from './direction.ts';

export type Language = 'en' | 'he';

export function systemLanguage(): Language {
  return navigator.language.startsWith('he') ? 'he' : 'en';
}

function isolateForeign(value: string): string {
  const foreign = i18next.language === 'he' ? /[a-z]/i : /[\p{Script=Hebrew}\p{Script=Arabic}\p{Bidi_Control}]/u;
  return foreign.test(value) ? isolated(value) : value;
}

void i18next.use(initReactI18next).init({
  lng: systemLanguage(),
  fallbackLng: 'en',
  resources: {},
  initAsync: false,
  keySeparator: false,
  // React escapes the text, so this step is free to isolate instead.
  interpolation: { escapeValue: true, escape: isolateForeign },
});

export { i18next };

export function useLanguage(): Language {
  return useTranslation().i18n.language === 'he' ? 'he' : 'en';
}
