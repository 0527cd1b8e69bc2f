import { asText } from '../../../common/json.ts';
import { RestApi } from '../rest/rest-api.ts';
import type { WordPressFile } from '../site-file.ts';

export type PlacedLogin = Pick<WordPressFile, 'url' | 'allowPlainHttp' | 'user' | 'password'>;

export const PASSWORDS = '/wp/v2/users/me/application-passwords';

/** WordPress refuses a name that the user has used before. The name is also what marks a password as made for Paneldesk. */
export const newPasswordName = (): string => `Paneldesk ${new Date().toLocaleString('sv')}`;
const OWN_NAME = /^Paneldesk \d{4}-\d\d-\d\d \d\d:\d\d:\d\d/;

/** WordPress ignores the spaces that it shows in a password. */
const bare = (password: string): string => password.replaceAll(/\s/g, '');

/** Leaves alone a password that the user made by hand, which may serve other programs, and one that is still `inUse`. */
export async function revokeOwnPassword(login: PlacedLogin, inUse: PlacedLogin[] = []): Promise<void> {
  if (inUse.some(({ password }) => bare(password) === bare(login.password))) return;
  const api = new RestApi(login);
  try {
    const { uuid, name } = await api.get(`${PASSWORDS}/introspect`);
    if (!OWN_NAME.test(asText(name))) return;
    const answer = await api.writeJson(`${PASSWORDS}/${encodeURIComponent(asText(uuid))}`, { _method: 'DELETE' }, {});
    if (answer.status >= 400) throw api.refusal(answer);
  } finally {
    await api.http.close();
  }
}
