import { asText } from '../../../../../common/json.ts';
import type { RestApi } from '../../../rest/rest-api.ts';

export const POLYLANG = 'pll/v1';

export type Language = { slug: string; name: string; locale: string; home: string; isDefault: boolean };

export async function readLanguages(api: RestApi): Promise<Language[]> {
  const { items } = await api.page(`/${POLYLANG}/languages`, { _fields: 'slug,name,w3c,search_url,is_default' });
  return items.map((language) => ({
    slug: asText(language.slug),
    name: asText(language.name),
    locale: asText(language.w3c),
    // Its `home_url` may be that of a translated front page.
    home: asText(language.search_url),
    isDefault: language.is_default === true,
  }));
}

/** Polylang marks a language by a folder, a host or a parameter, and usually leaves the default one unmarked. */
export function languageOfLink(languages: Language[], link: string): Language | undefined {
  const address = URL.parse(link);
  if (!address) return undefined;
  const asked = address.searchParams.get('lang');
  const holds = (home: URL | null): boolean =>
    home?.host === address.host &&
    home.search === '' &&
    `${address.pathname}/`.startsWith(home.pathname.replace(/\/?$/, '/'));
  const others = languages.filter(({ isDefault }) => !isDefault);
  const marked = others.find(({ slug, home }) => slug === asked || holds(URL.parse(home)));
  return marked ?? languages.find(({ isDefault }) => isDefault);
}

function lettersIn(text: string, { locale }: Language): number {
  try {
    const { script } = new Intl.Locale(locale).maximize();
    return text.match(new RegExp(`\\p{Script=${script}}`, 'gu'))?.length ?? 0;
  } catch {
    // Japanese, Korean and Chinese mix scripts, so the name of theirs is none that a letter has.
    return 0;
  }
}

/** The language whose alphabet most of the text is in. Where several share that, the default comes first. */
export function languageOfText(languages: Language[], text: string): Language | undefined {
  const counts = new Map(languages.map((language) => [language, lettersIn(text, language)]));
  return languages.toSorted((a, b) => counts.get(b)! - counts.get(a)! || Number(b.isDefault) - Number(a.isDefault))[0];
}
