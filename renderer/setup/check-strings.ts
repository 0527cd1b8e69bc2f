import type { CheckResult } from '../../server/common/checklist.ts';
import { defineStrings } from '../i18n/strings.ts';

export const useCheckStrings = defineStrings(
  'checks',
  {
    checks: 'Checks',
    passed: 'Passed',
    warning: 'Warning:',
    failed: 'Problem:',
    passedCount: '{{passed, number}} checks passed.',
    showAll: 'Show them',
    newKey: 'Is this your server?',
    newKeyAdvice:
      'This is the first connection to {{host}}. Compare its fingerprint with the one from your hosting company. You are asked only once.',
    newKeyAccept: 'Yes, trust this server',
    changedKey: 'The server’s identity has changed',
    changedKeyAdvice:
      'Your login was not sent to {{host}}. Either the server was reinstalled or moved, or someone is intercepting the connection. Ask your hosting company before you go on.',
    changedKeyAccept: 'Trust the new fingerprint',
    fingerprint: 'The server’s fingerprint',
    pinnedFingerprint: 'The one that you accepted before',
    keyConfirmed: 'My hosting company confirmed the new fingerprint',
  },
  {
    checks: 'בדיקות',
    passed: 'עברה',
    warning: 'אזהרה:',
    failed: 'תקלה:',
    passedCount: '{{passed, number}} בדיקות עברו בהצלחה.',
    showAll: 'הצגת כולן',
    newKey: 'האם זה השרת שלכם?',
    newKeyAdvice:
      'זהו החיבור הראשון אל {{host}}. השוו את טביעת האצבע שלו לזו שקיבלתם מחברת האחסון. השאלה הזו נשאלת פעם אחת בלבד.',
    newKeyAccept: 'כן, לסמוך על השרת',
    changedKey: 'זהות השרת השתנתה',
    changedKeyAdvice:
      'פרטי ההתחברות לא נשלחו אל {{host}}. ייתכן שהשרת הותקן מחדש או הועבר, וייתכן שמישהו מיירט את החיבור. שאלו את חברת האחסון לפני שתמשיכו.',
    changedKeyAccept: 'לסמוך על טביעת האצבע החדשה',
    fingerprint: 'טביעת האצבע של השרת',
    pinnedFingerprint: 'זו שאישרתם בעבר',
    keyConfirmed: 'חברת האחסון אישרה את טביעת האצבע החדשה',
  },
);

/** By check id. The English titles come from the server. */
const HEBREW_CHECKS: Record<string, string> = {
  reach: 'האתר עונה',
  login: 'וורדפרס מקבל את סיסמת האפליקציה',
  panels: 'המשתמש מורשה לערוך תוכן',
  unfiltered_html: 'סרטונים וסקריפטים מוטמעים נשמרים בעריכה',
  plugin_content: 'התוכן של התוספים נגיש',
  ssh_login: 'ההתחברות ב-SSH תקינה',
  database_login: 'ההתחברות למסד הנתונים תקינה',
  database_encryption: 'החיבור למסד הנתונים מוצפן',
  wizzo_token: 'האתר מקבל את הטוקן',
  wizzo_tools: 'הטוקן מורשה לקרוא את הפאנלים',
  wizzo_exact_reads: 'אפשר לקרוא רשומות במלואן',
  wizzo_tool_result: 'מבנה התשובה של כלי',
  wizzo_panel_list: 'רשימת הפאנלים',
  wizzo_table_shape: 'תיאור הטבלה של פאנל',
  wizzo_form_shape: 'תיאור הטופס של פאנל',
  wizzo_row_list: 'השורות בטבלה של פאנל',
  wizzo_id_filter: 'איתור שורה לפי המזהה שלה',
  wizzo_query_rows: 'השורות בתשובה לשאילתה',
  wizzo_record_table: 'הטבלה שבה נשמרות הרשומות של פאנל',
  wizzo_media_list: 'תוצאות החיפוש במדיה',
  wizzo_storage_table: 'טבלת הקבצים',
  wizzo_admin_table: 'טבלת המנהלים',
  wizzo_session_table: 'טבלת ההתחברויות של המנהלים',
  wizzo_session_login: 'כניסה בעזרת רשומת התחברות',
  wizzo_token_table: 'טבלת הטוקנים של MCP',
  wizzo_log_table: 'טבלת היומן של האתר',
  wizzo_chat_table: 'טבלת הצ׳אט של המנהלים',
};

const HEBREW_NOT_PASSED: Record<string, string> = {
  reach: 'אי אפשר לעבוד מול האתר',
  login: 'וורדפרס דוחה את ההתחברות',
  panels: 'המשתמש אינו מורשה לערוך תוכן',
  unfiltered_html: 'שמירה מסירה סרטונים וסקריפטים מוטמעים',
  ssh_login: 'ההתחברות ב-SSH נכשלה',
  database_login: 'ההתחברות למסד הנתונים נכשלה',
  database_encryption: 'החיבור למסד הנתונים אינו מוצפן',
  wizzo_token: 'לא ניתן להשתמש בטוקן',
  wizzo_tools: 'הטוקן אינו מורשה לקרוא את הפאנלים',
  wizzo_exact_reads: 'אי אפשר לקרוא רשומות במלואן',
};

export function hebrewCheckTitle({ id, status }: Pick<CheckResult, 'id' | 'status'>): string | undefined {
  return (status !== 'passed' && HEBREW_NOT_PASSED[id]) || HEBREW_CHECKS[id];
}
