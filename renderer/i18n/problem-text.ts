import { TRPCClientError } from '@trpc/client';
import type { ProblemData } from '../../server/common/problem.ts';
import { i18next, type Language, useLanguage } from './language.ts';

/** Each file there exports Hebrew sentences by problem code; `{{name}}` takes a value of the problem's `extra`. */
const files = import.meta.glob<Record<string, string>>('./problems/*.ts', { eager: true, import: 'default' });
const HEBREW = new Map(Object.values(files).flatMap((sentences) => Object.entries(sentences)));

/** Takes a failed call's error, or a problem that an answer holds. */
export function problemOf(error: unknown): ProblemData {
  if (error instanceof TRPCClientError) {
    if (error.data) return error.data.problem ?? { code: 'request_failed', error: error.message };
    return { code: 'server_gone', error: 'Paneldesk did not answer. Check that it is still running, then try again.' };
  }
  if (error instanceof Error) return { code: 'screen_failed', error: error.message };
  return error as ProblemData;
}

function problemText(error: unknown, language: Language): string {
  const { code, error: english, extra = {} } = problemOf(error);
  const sentence = language === 'he' ? HEBREW.get(code) : undefined;
  if (!sentence) return english;
  const values: Record<string, string> = {};
  for (const [, name = ''] of sentence.matchAll(/\{\{(\w+)\}\}/g)) {
    const value = extra[name];
    // A sentence with a hole in it would say less than the English one.
    if (value == null) return english;
    values[name] = [value].flat().map(asText).join(', ');
  }
  return i18next.services.interpolator.interpolate(sentence, values, language, {});
}

function asText(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

export function useProblemText(): (error: unknown) => string {
  const language = useLanguage();
  return (error) => problemText(error, language);
}
