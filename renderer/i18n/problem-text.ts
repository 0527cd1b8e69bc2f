import { TRPCClientError } from '@trpc/client';
import type { Json, JsonObject } from '../../server/common/json.ts';
import type { ProblemData } from '../../server/common/problem.ts';
import { asText } from '../diff/values.ts';
import { forPeople } from './for-people.ts';
import { labelOfKey } from './labels.ts';
import { i18next, type Language } from './language.ts';
import { HEBREW_PROBLEMS } from './problems/index.ts';

const HEBREW = new Map(Object.entries(HEBREW_PROBLEMS));

export const SERVER_GONE: ProblemData = {
  code: 'server_gone',
  error: 'Paneldesk did not answer. Check that it is still running, then try again.',
};

/** Takes a failed call's error, or a problem that an answer holds. */
export function problemOf(error: unknown): ProblemData {
  if (error instanceof TRPCClientError) {
    return error.data ? (error.data.problem ?? { code: 'request_failed', error: error.message }) : SERVER_GONE;
  }
  if (error instanceof Error) return { code: 'screen_failed', error: error.message };
  return error as ProblemData;
}

/** What the site itself said, without the English sentence around it. */
function siteWordsIn({ reason, detail, validation_errors: faults }: JsonObject = {}): Json | undefined {
  const said = reason ?? detail;
  const byField = Object.entries(faults ?? {}).map(([field, fault]) => `${labelOfKey(field)}: ${asText(fault)}`);
  return said && byField.length > 0 ? byField : said;
}

/** Answers the language too, since a problem with no Hebrew sentence stays in English. */
export function problemText(error: unknown, language: Language): { text: string; language: Language } {
  const { code, extra } = problemOf(error);
  const english = forPeople(problemOf(error));
  const sentence = language === 'he' ? HEBREW.get(code) : undefined;
  const known: JsonObject = {
    ...extra,
    field: typeof extra?.field === 'string' ? labelOfKey(extra.field) : null,
    english: siteWordsIn(extra) ?? english,
  };
  const names = Array.from(sentence?.matchAll(/\{\{(\w+)\}\}/g) ?? [], ([, name]) => name!);
  // A sentence with a hole in it would say less than the English one.
  if (!sentence || names.some((name) => known[name] == null)) return { text: english, language: 'en' };
  const values = Object.fromEntries(names.map((name) => [name, [known[name]].flat().map(asText).join(', ')]));
  return { text: i18next.services.interpolator.interpolate(sentence, values, language, {}), language };
}
