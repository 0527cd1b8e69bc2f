import type { LoggedCall } from '../../server/agents/activity.ts';
import type { Language } from '../i18n/language.ts';

/** The log holds advice that was written for the agent. A person is told the cause, by the first code that fits. */
const CAUSES: [RegExp, english: string, hebrew: string][] = [
  [
    /^(no_such_tool|unknown_tool|agent_not_allowed)$/,
    'There is no such tool, or this agent may not use it',
    'הכלי אינו קיים, או שאינו מותר לסוכן הזה',
  ],
  [/^unknown_panel$/, 'The site has no section by that name', 'אין באתר מדור בשם הזה'],
  [/^unknown_field$/, 'The section has no field by that name', 'אין במדור שדה בשם הזה'],
  [/^unknown_action$/, 'The record has no button by that name', 'אין לרשומה כפתור בשם הזה'],
  [/^(record_(not_found|not_located|gone)|unknown_id|invalid_id)$/, 'The record was not found', 'הרשומה לא נמצאה'],
  [
    /^(stale|earlier_write_changed|form_changed)$/,
    'The content changed after the agent read it',
    'התוכן השתנה אחרי שהסוכן קרא אותו',
  ],
  [/^(text_not_found|text_gone)$/, 'The text to replace was not found', 'הטקסט להחלפה לא נמצא'],
  [/^(text_ambiguous|edits_overlap)$/, 'It was not clear which passage to replace', 'לא ברור איזה קטע להחליף'],
  [/^would_shrink$/, 'It would have removed most of a long text', 'השינוי היה מוחק את רובו של טקסט ארוך'],
  [
    /^(validation_failed|invalid_(value|date)|date_required)$/,
    'Some of the values were not valid',
    'חלק מהערכים אינם תקינים',
  ],
  [
    /^(invalid_|bad_(data|url)$|call_id_reused$|nothing_to_save$)/,
    'The agent’s request was not valid',
    'הבקשה של הסוכן אינה תקינה',
  ],
  [/^(too_many_|too_deep$)|_(full|limit)$/, 'The request was over a limit', 'הבקשה חורגת מהמגבלה'],
  [
    /^(outcome_unknown|site_broke_off)$/,
    'It was sent, and what came of it is not known',
    'השינוי נשלח, ולא ידוע אם בוצע',
  ],
  [
    /^(not_permitted|panel_forbidden|site_tool_not_allowed|delete_not_allowed|not_editable)$/,
    'The site does not allow this',
    'האתר אינו מרשה זאת',
  ],
  [/^(refused_by_site|site_refused_request)$/, 'The site refused the request', 'האתר סירב לבקשה'],
  [
    /^(login_refused|bad_token|not_application_password)$/,
    'The site did not accept the login',
    'האתר לא קיבל את פרטי ההתחברות',
  ],
  [/^(site_|too_slow$)/, 'The site did not answer properly', 'האתר לא ענה כראוי'],
  [/^sql_closed$/, 'That table or column is closed to agents', 'הטבלה או העמודה סגורות לסוכנים'],
  [/^sql_/, 'The query was refused, or failed', 'השאילתה נדחתה או נכשלה'],
  [/^(database_|ssh_|host_key_|no_database$)/, 'There is no connection to the database', 'אין חיבור למסד הנתונים'],
  [
    /^(path_not_shared|url_not_public)$/,
    'The agent may not take files from there',
    'הסוכן אינו מורשה לקחת קבצים מהמקום הזה',
  ],
  [/^(file_|unsupported_type$|needs_web_size$|over_site_limit$)/, 'The file could not be used', 'אי אפשר להשתמש בקובץ'],
  [/^/, 'The request was not carried out', 'הבקשה לא בוצעה'],
];

export function causeOf({ error, code }: Pick<LoggedCall, 'error' | 'code'>, language: Language): string | null {
  const [, english, hebrew] = CAUSES.find(([codes]) => codes.test(code ?? ''))!;
  return error === null ? null : language === 'he' ? hebrew : english;
}
