import { useMemo } from 'react';
import { i18next, useLanguage } from './language.ts';

type Values = Record<string, string | number | null | undefined>;
type KeyOf<Strings> = keyof Strings extends infer Key
  ? Key extends `${infer Stem}_${'one' | 'other'}`
    ? Stem
    : Key & string
  : never;

export type Translate<Strings> = (key: KeyOf<Strings>, values?: Values) => string;

/** Every English string in Hebrew. */
export type Hebrew<Strings> = Record<keyof Strings, string>;

/**
 * Registers a screen's strings and answers the hook that reads them. `{{name}}` takes a value, and a pair of
 * `key_one` and `key_other` is chosen by `count`.
 */
export function defineStrings<Strings extends Record<string, string>>(
  namespace: string,
  english: Strings,
  hebrew: NoInfer<Hebrew<Strings>>,
): () => Translate<Strings> {
  // Hebrew has a form for two, which reads like the plural when the number is a digit.
  const duals = Object.entries<string>(hebrew)
    .filter(([key]) => key.endsWith('_other'))
    .map(([key, text]) => [key.replace(/other$/, 'two'), text]);
  i18next.addResourceBundle('en', namespace, english);
  i18next.addResourceBundle('he', namespace, { ...Object.fromEntries(duals), ...hebrew });

  return function useStrings() {
    const language = useLanguage();
    return useMemo(
      () => (key, values) =>
        i18next.t(key as string, {
          lng: language,
          ns: namespace,
          count: values?.count as number | undefined,
          replace: values,
        }),
      [language],
    );
  };
}
