import type { SendingCodes } from '../../../server/common/problem-codes/sending.ts';

export const sending: Record<SendingCodes['translated'], string> = {
  earlier_write_changed: 'דבר לא נכתב: השינוי מסתמך על שינוי קודם, שתוקן, נדחה או לא בוצע.',
  file_missing: 'הקובץ או התיקייה אינם נמצאים במחשב הזה. בדקו את השם ושהכונן מחובר, וייבאו שוב.',
  file_now_in_use: '„{{title}}” לא נמחק, כי בינתיים נעשה בו שימוש: {{places}}.',
  maybe_edited: 'דבר לא נכתב: תשובת האתר אבדה כש„{{title}}” נוצר, וייתכן שמישהו ערך אותו מאז. עברו עליו לפני שתמשיכו.',
  not_deleted: 'האתר דיווח על הצלחה, אבל הרשומה עדיין קיימת. מחקו אותה בממשק הניהול של האתר.',
  not_the_new_record: 'מספר {{id}} הוא „{{title}}”, שהיה באתר עוד לפני השליחה או נוצר בשינוי אחר. בדקו את המספר.',
  nothing_under_id: 'באתר אין פריט מסוג זה שמספרו {{id}}. בדקו את המספר.',
  outcome_unknown: 'השינוי נשלח אבל לא התקבלה תשובה, ולכן לא ידוע אם הוא באתר. הפירוט: {{english}}',
  title_not_confirmed: 'מספר {{id}} הוא „{{title}}”, ואין בו אף אחד מהטקסטים שנשלחו. בדקו את המספר.',
  unknown_tool: 'הכלי „{{name}}” כבר אינו קיים באתר הזה. פתחו את הסוכן מחדש ובחרו שוב.',
};
