import { DirectionProvider, MantineProvider } from '@mantine/core';
import { useColorScheme } from '@mantine/hooks';
import { Notifications } from '@mantine/notifications';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useLayoutEffect, useMemo } from 'react';
import { api } from '../api/client.ts';
import { secret } from '../api/secret.ts';
import { useCommonStrings } from '../components/strings.ts';
import { i18next, systemLanguage } from '../i18n/language.ts';
import { readableColors, themeWith } from './theme.ts';

/** Applies the language, direction and colours that the settings ask for. */
export function Appearance({ children }: { children: ReactNode }): ReactNode {
  const t = useCommonStrings();
  const settings = useQuery(api.settings.get.queryOptions(undefined, { enabled: secret !== null }));
  const systemScheme = useColorScheme(undefined, { getInitialValueInEffect: false });
  const { language: chosenLanguage = 'system', theme: chosenScheme = 'system' } = settings.data ?? {};
  const language = chosenLanguage === 'system' ? systemLanguage() : chosenLanguage;
  const direction = language === 'he' ? 'rtl' : 'ltr';
  const theme = useMemo(() => themeWith(t('close')), [t]);

  useLayoutEffect(() => {
    Object.assign(document.documentElement, { lang: language, dir: direction });
    void i18next.changeLanguage(language);
  }, [language, direction]);

  if (secret !== null && !settings.isFetched) return null;
  return (
    <DirectionProvider initialDirection={direction}>
      <MantineProvider
        theme={theme}
        cssVariablesResolver={readableColors}
        forceColorScheme={chosenScheme === 'system' ? systemScheme : chosenScheme}
      >
        <Notifications position={direction === 'rtl' ? 'top-left' : 'top-right'} limit={3} />
        {children}
      </MantineProvider>
    </DirectionProvider>
  );
}
