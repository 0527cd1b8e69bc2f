import type { TextCodes } from '../../../server/common/problem-codes/text.ts';

export const text: Record<TextCodes['translated'], string> = {
  answered_already: 'חלק מהשינויים האלה כבר טופלו בינתיים. בדקו שוב את הרשימה.',
  text_not_found: 'הטקסט שהעריכה מחליפה לא נמצא ברשומה. דחו את השינוי ובקשו אותו מחדש.',
  too_many_edits: 'יש יותר מדי עריכות בבת אחת לטקסט ארוך כל כך. בקשו מהסוכן לשלוח אותן בכמה חלקים.',
};
