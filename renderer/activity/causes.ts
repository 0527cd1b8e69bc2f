import type { LoggedCall } from '../../server/agents/activity.ts';
import type { Language } from '../i18n/language.ts';

/** The log holds advice that was written for the agent. A Hebrew reader is told the cause, by the first code that fits. */
const HEBREW_CAUSES: [RegExp, string][] = [
  [/^(no_such_tool|unknown_tool|agent_not_allowed)$/, 'הכלי אינו קיים, או שאינו מותר לסוכן הזה'],
  [/^unknown_panel$/, 'אין באתר מדור בשם הזה'],
  [/^unknown_field$/, 'אין במדור שדה בשם הזה'],
  [/^unknown_action$/, 'אין לרשומה כפתור בשם הזה'],
  [/^(record_(not_found|not_located|gone)|unknown_id|invalid_id)$/, 'הרשומה לא נמצאה'],
  [/^(stale|earlier_write_changed|form_changed)$/, 'התוכן השתנה אחרי שהסוכן קרא אותו'],
  [/^(text_not_found|text_gone)$/, 'הטקסט להחלפה לא נמצא'],
  [/^(text_ambiguous|edits_overlap)$/, 'לא ברור איזה קטע להחליף'],
  [/^would_shrink$/, 'השינוי היה מוחק את רובו של טקסט ארוך'],
  [/^(validation_failed|invalid_(value|date)|date_required)$/, 'חלק מהערכים אינם תקינים'],
  [/^(invalid_|bad_(data|url)$|call_id_reused$|nothing_to_save$)/, 'הבקשה של הסוכן אינה תקינה'],
  [/^(too_many_|too_deep$)|_(full|limit)$/, 'הבקשה חורגת מהמגבלה'],
  [/^(outcome_unknown|site_broke_off)$/, 'השינוי נשלח, ולא ידוע אם בוצע'],
  [/^(not_permitted|panel_forbidden|site_tool_not_allowed|delete_not_allowed|not_editable)$/, 'האתר אינו מרשה זאת'],
  [/^(refused_by_site|site_refused_request)$/, 'האתר סירב לבקשה'],
  [/^(login_refused|bad_token|not_application_password)$/, 'האתר לא קיבל את פרטי ההתחברות'],
  [/^(site_|too_slow$)/, 'האתר לא ענה כראוי'],
  [/^sql_closed$/, 'הטבלה או העמודה סגורות לסוכנים'],
  [/^sql_/, 'השאילתה נדחתה או נכשלה'],
  [/^(database_|ssh_|host_key_|no_database$)/, 'אין חיבור למסד הנתונים'],
  [/^(path_not_shared|url_not_public)$/, 'הסוכן אינו מורשה לקחת קבצים מהמקום הזה'],
  [/^(file_|unsupported_type$|needs_web_size$|over_site_limit$)/, 'אי אפשר להשתמש בקובץ'],
];

export function causeOf({ error, code }: Pick<LoggedCall, 'error' | 'code'>, language: Language): string | null {
  if (error === null || language === 'en') return error;
  return HEBREW_CAUSES.find(([codes]) => codes.test(code ?? ''))?.[1] ?? 'הבקשה לא בוצעה';
}
