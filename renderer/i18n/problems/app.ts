import type { AppCodes } from '../../../server/common/problem-codes/app.ts';

export const app: Record<AppCodes['translated'], string> = {
  bad_request: 'הבקשה לא התקבלה. טענו את המסך מחדש ונסו שוב. הפירוט: {{english}}',
  bad_token: 'האתר לא מקבל את הטוקן: יש בו טעות, או שהוא פג או בוטל. קבלו טוקן חדש מ-Wizzo Market או ממפתח האתר.',
  disk_error: 'הדיסק סירב לכתוב לתיקיית הנתונים. בדקו שהוא מחובר ושיש בו מקום פנוי ונסו שוב.',
  disk_full: 'הדיסק מלא. פנו מקום ונסו שוב.',
  keychain_locked: 'מחזיק המפתחות של המערכת נעול, או שסירב ל-Paneldesk. פתחו אותו או אשרו את הגישה, ונסו שוב.',
  no_files: 'אין קבצים במה שבחרתם. בחרו תיקייה אחרת.',
  not_a_folder: '„{{path}}” אינה תיקייה שאפשר לפתוח. הקלידו את הנתיב המלא של התיקייה.',
  not_a_host: 'זו אינה כתובת של שרת. הקלידו שם אחד או כתובת אחת, למשל photos.office.lan:8080.',
  not_signed_in: 'הדף הזה איבד את הקשר עם Paneldesk. פתחו את Paneldesk מחדש.',
  request_failed: 'הבקשה נכשלה. נסו שוב. הפירוט: {{english}}',
  screen_failed: 'אירעה תקלה במסך. טענו אותו מחדש ונסו שוב. הפירוט: {{english}}',
  secrets_key_lost: 'המפתח לסיסמאות השמורות חסר. הזינו שוב את פרטי ההתחברות במסך האתרים; התור וההיסטוריה לא נפגעו.',
  server_gone: 'לא התקבלה תשובה מ-Paneldesk. בדקו שהוא עדיין פועל ונסו שוב.',
  site_has_open_writes: 'באתר „{{name}}” יש שינויים פתוחים ({{count}}), והם יאבדו. אשרו או דחו אותם תחילה.',
  store_damaged: 'מסד הנתונים של Paneldesk פגום, והוא הושאר כפי שהוא. שחזרו את paneldesk.db מגיבוי של תיקיית הנתונים.',
  store_read_only: 'אי אפשר לכתוב לתיקיית הנתונים של Paneldesk. בדקו את הרשאות התיקייה ונסו שוב.',
  too_deep: 'הנתונים מקוננים עמוק מכדי ש-Paneldesk יקרא אותם. הפירוט: {{english}}',
  too_many_values: 'הנתונים גדולים מכדי ש-Paneldesk יקרא אותם בבת אחת. נסו שוב עם חלק מהם.',
  tool_failed: 'הכלי נכשל. הפירוט: {{english}}',
};
