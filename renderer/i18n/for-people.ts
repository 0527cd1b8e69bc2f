import { asList, asObject, asText } from '../../server/common/json.ts';
import type { ProblemData } from '../../server/common/problem.ts';
import { labelOfKey } from './labels.ts';

/** Where even the cause is told in an agent's terms. */
const OWN_WORDS: Record<string, string> = {
  earlier_write_changed:
    'Nothing was written: this builds on an earlier change, which was corrected, rejected or not applied.',
  needs_earlier_write: 'This needs something that an earlier change makes. Apply that one first.',
  outcome_unknown: 'It was sent, but no answer came, so it may or may not be on the site.',
  record_not_found: 'The record does not exist, or this login may not open it.',
  text_not_found: 'The text that this edit replaces is not in the record. Reject it, and ask for it again.',
  unknown_id: 'This refers to a record or a file that is not on the site. Reject it, and ask for it again.',
  would_shrink: 'Nothing was saved: this would remove more than half of a long text.',
};

/** A sentence that names a tool or an argument, or tells an agent what to do next. */
const FOR_AGENT =
  /\bextra\.\w|\b(list_(panels|rows)|panel_schema|(get|save|delete)_record|set_field|(edit|find|replace)_text|form_action|(search|view|import|delete)_media|approval_status|allow_shrink|storage_id)\b|^(Read the record again|Ask the admin to review|Do not send it again|A person can)/;

/** The English message without its advice to the agent, and with fields called by their labels. */
export function forPeople({ code, error, extra = {} }: ProblemData): string {
  if (Object.hasOwn(OWN_WORDS, code)) return OWN_WORDS[code]!;
  const kept = error
    .split(/(?<=[.?!]) (?=[A-Z]|[a-z]+_)/)
    .filter((sentence, index) => index === 0 || !FOR_AGENT.test(sentence));
  const keys = [...asList(extra.fields), extra.field, ...Object.keys(asObject(extra.validation_errors))].map(asText);
  // A title in quotes is left alone, unless it is nothing but the key.
  return kept.join(' ').replace(/"[^"]*"|\w+(?:\.\w+)*/g, (word) => {
    const key = word.replaceAll('"', '');
    return key !== '' && keys.includes(key) ? labelOfKey(key) : word;
  });
}
