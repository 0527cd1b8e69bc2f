import type { ToolsCodes } from '../../../server/common/problem-codes/tools.ts';

export const tools: Record<ToolsCodes['translated'], string> = {
  ability_closed: 'היכולת „{{name}}” סגורה, ולכן לא הופעלה. אפשר לפתוח אותה במסך „אתרים”, תחת „יכולות”.',
  invalid_input: 'הפרטים אינם תקינים ({{faults}}). תקנו אותם ונסו שוב.',
  no_exact_reading:
    'אי אפשר לקרוא כעת את הטקסט השמור במדויק, ועריכה של חלק ממנו הייתה מסכנת את השאר. נסו שוב כשהאתר זמין; ב-WIZZO דרוש טוקן שכולל את db_query.',
  too_slow: 'האתר לא ענה בזמן, ודבר לא נכתב. נסו שוב.',
};
