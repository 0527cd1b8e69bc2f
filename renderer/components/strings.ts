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
    cancel: 'ביטול',
    close: 'סגירה',
    save: 'שמירה',
    showMore: 'הצגת עוד',
  },
);
