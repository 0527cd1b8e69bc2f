import { defineStrings } from '../i18n/strings.ts';

export const useCommonStrings = defineStrings(
  'common',
  {
    loading: 'Loading…',
    failed: 'That did not work',
    retry: 'Try again',
    cancel: 'Cancel',
    close: 'Close',
    save: 'Save',
    showMore: 'Show more',
  },
  {
    loading: 'בטעינה…',
    failed: 'הפעולה לא הצליחה',
    retry: 'ניסיון נוסף',
    // Not ביטול, which also means undo and revoke, and would stand beside buttons that do those.
    cancel: 'חזרה',
    close: 'סגירה',
    save: 'שמירה',
    showMore: 'הצגת עוד',
  },
);
