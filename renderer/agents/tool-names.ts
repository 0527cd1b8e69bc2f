import { i18next } from '../i18n/language.ts';
import { defineStrings } from '../i18n/strings.ts';

const useToolStrings = defineStrings(
  'tools',
  {
    list_panels: 'See the site’s sections',
    panel_schema: 'See a section’s fields',
    list_rows: 'List and search records',
    get_record: 'Read a whole record',
    read_more: 'Read on in a long answer',
    find_text: 'Search the whole site',
    audit_site: 'Check the site for faults',
    search_media: 'Search the media library',
    view_media: 'Look at pictures',
    approval_status: 'Check on its own changes',
    save_record: 'Create and edit records',
    set_field: 'Change a single field',
    edit_text: 'Edit part of a text',
    replace_text: 'Replace text across the site',
    form_action: 'Press buttons such as Publish',
    delete_record: 'Delete records',
    import_media: 'Upload files',
    generate_image: 'Make pictures (spends credits)',
    delete_media: 'Delete files',
    read_ability: 'Read through the abilities that you opened',
    run_ability: 'Ask to run the abilities that you opened',
    db_query: 'Query the database',
    db_schema: 'See the database’s tables',
    notify_admin: 'Send you messages',
    remember: 'Keep notes',
    recall: 'Read and update its notes',
    update_playbook: 'Update its playbook',
    claim_items: 'Reserve records while it works',
  },
  {
    list_panels: 'צפייה במדורי האתר',
    panel_schema: 'צפייה בשדות של מדור',
    list_rows: 'הצגה וחיפוש של רשומות',
    get_record: 'קריאת רשומה מלאה',
    read_more: 'המשך קריאה של תשובה ארוכה',
    find_text: 'חיפוש בכל האתר',
    audit_site: 'איתור תקלות בתוכן האתר',
    search_media: 'חיפוש בספריית המדיה',
    view_media: 'צפייה בתמונות',
    approval_status: 'בדיקת מצב השינויים שלו',
    save_record: 'יצירה ועריכה של רשומות',
    set_field: 'שינוי שדה בודד',
    edit_text: 'עריכת קטע בטקסט',
    replace_text: 'החלפת טקסט בכל האתר',
    form_action: 'לחיצה על כפתורים כמו „פרסום”',
    delete_record: 'מחיקת רשומות',
    import_media: 'העלאת קבצים',
    generate_image: 'יצירת תמונות (צורכת קרדיטים)',
    delete_media: 'מחיקת קבצים',
    read_ability: 'קריאה דרך היכולות שפתחתם',
    run_ability: 'בקשה להפעיל את היכולות שפתחתם',
    db_query: 'שאילתות במסד הנתונים',
    db_schema: 'צפייה בטבלאות מסד הנתונים',
    notify_admin: 'שליחת הודעות אליכם',
    remember: 'שמירת פתקים',
    recall: 'קריאה ועדכון של הפתקים שלו',
    update_playbook: 'עדכון ההנחיות שלו',
    claim_items: 'שריון רשומות בזמן העבודה',
  },
);

/** A tool in plain words. A site's own tools have only their names. */
export function useToolName(): (tool: string) => string {
  const t = useToolStrings();
  return (tool) =>
    Object.hasOwn(i18next.getResourceBundle('en', 'tools'), tool) ? t(tool as Parameters<typeof t>[0]) : tool;
}
