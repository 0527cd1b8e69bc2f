import type { CheckResult } from '../../../common/checklist.ts';
import { Problem, toProblem } from '../../../common/problem.ts';
import type { RestApi } from '../rest/rest-api.ts';
import { currentUser } from '../schema/catalogue.ts';
import type { Catalogue } from '../schema/shape.ts';
import { wordPressComProblem } from './wordpress-com.ts';

const LOGIN_FAILURES =
  /^(login_refused|authorization_dropped|not_application_password|application_passwords_off|basic_auth_plugin)$/;

export async function check(api: RestApi, catalogue: () => Promise<Catalogue>): Promise<CheckResult[]> {
  const reach = { id: 'reach', title: 'The site answers', status: 'passed' } as const;
  const login = { id: 'login', title: 'WordPress accepts the application password', status: 'passed' } as const;
  const panels = { id: 'panels', title: 'This user can edit content', status: 'passed' } as const;
  const html = { id: 'unfiltered_html', title: 'Saving keeps embedded videos and scripts', status: 'passed' } as const;
  const failure = await currentUser(api, 'id').then(() => undefined, toProblem);
  if (failure) {
    const failed = {
      status: 'failed',
      problem: ((await wordPressComProblem(api, failure)) ?? failure).toJSON(),
    } as const;
    return LOGIN_FAILURES.test(failure.code) ? [reach, { ...login, ...failed }] : [{ ...reach, ...failed }];
  }
  const site = await catalogue().catch(toProblem);
  if (site instanceof Problem) return [reach, login, { ...panels, status: 'failed', problem: site.toJSON() }];
  const plugins = (await site.unreachable().catch((error: unknown) => [toProblem(error)])).map(
    (problem): CheckResult => ({
      id: 'plugin_content',
      title: "Plugins' content is within reach",
      status: 'warning',
      problem: problem.toJSON(),
    }),
  );
  if (!site.user.filtersHtml) return [reach, login, panels, html, ...plugins];
  const error =
    'WordPress removes embedded videos and scripts from any post that this user saves, so such edits always wait for approval. Connect as an editor to avoid that.';
  return [reach, login, panels, { ...html, status: 'warning', problem: { code: 'html_filtered', error } }, ...plugins];
}
