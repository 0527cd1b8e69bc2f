import { asList, asObject, asText, isObject } from '../../../common/json.ts';
import { Problem, type ProblemData } from '../../../common/problem.ts';
import { RestApi } from '../rest/rest-api.ts';
import { plainText } from '../text.ts';
import { homeAddress } from './home-address.ts';
import { passwordsOff } from './login.ts';
import { wordPressComProblem } from './wordpress-com.ts';

export type Discovery =
  | { isWordPress: false }
  | {
      isWordPress: true;
      /** The address to connect with, after any redirect to https or www. */
      url: string;
      statedHome?: string;
      title: string;
      /** The page where a logged-in user approves Paneldesk and is shown an application password. */
      authorizeUrl?: string;
      /** Why there is no such page. */
      problem?: ProblemData;
    };

const MAX_TRIED_ADDRESSES = 6;
const SOMETHING_ELSE = new Set(['site_not_json', 'site_refused_request']);

async function ask(url: string): Promise<Discovery> {
  const api = new RestApi({ url });
  try {
    const index = await api.get('/', { _fields: 'name,home,namespaces,authentication' });
    const namespaces = asList(index.namespaces).map(asText);
    if (!namespaces.includes('wp/v2')) return { isWordPress: false };
    // Any page of a site answers for it; its home is believed only where it leads to the address that was asked.
    const stated = URL.canParse(asText(index.home)) ? homeAddress(asText(index.home)) : url;
    const found = {
      isWordPress: true,
      url: url.startsWith(`${stated}/`) ? stated : url,
      statedHome: stated,
      title: plainText(index.name),
    } as const;
    const offer = asObject(index.authentication)['application-passwords'];
    const authorize = isObject(offer) ? URL.parse(asText(asObject(offer.endpoints).authorization)) : null;
    if (!authorize || !/^https?:$/.test(authorize.protocol))
      return { ...found, problem: passwordsOff(url, namespaces).toJSON() };
    authorize.searchParams.set('app_name', 'Paneldesk');
    return { ...found, authorizeUrl: authorize.href };
  } catch (error) {
    // A site that shows its API to logged-in users only still refuses in WordPress's own words.
    if (error instanceof Problem && /^(rest_|itsec_)/.test(asText(error.extra?.site_code))) {
      const authorizeUrl = `${url}/wp-admin/authorize-application.php?app_name=Paneldesk`;
      return { isWordPress: true, url, title: new URL(url).host, authorizeUrl };
    }
    const hosted = await wordPressComProblem(api, error);
    if (hosted) return { isWordPress: true, url, title: new URL(url).host, problem: hosted.toJSON() };
    if (error instanceof Problem && SOMETHING_ELSE.has(error.code)) return { isWordPress: false };
    throw error;
  } finally {
    await api.http.close();
  }
}

/** Looks at an address with no credentials. Throws a `Problem` where the site cannot be reached. */
export async function discoverWordPress(address: string): Promise<Discovery> {
  const tried = new Set<string>();
  for (let url = homeAddress(address); !tried.has(url) && tried.size < MAX_TRIED_ADDRESSES;) {
    tried.add(url);
    try {
      return await ask(url);
    } catch (error) {
      if (!(error instanceof Problem) || !['site_moved', 'site_redirects'].includes(error.code)) throw error;
      url = homeAddress(asText(error.extra?.address));
    }
  }
  return { isWordPress: false };
}
