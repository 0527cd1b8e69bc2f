import { defineStrings } from '../i18n/strings.ts';

export const useInboxStrings = defineStrings(
  'inbox',
  {
    title: 'Inbox',
    description: 'Messages from your agents. To answer, write in the chat.',
    new: 'New',
    markRead: 'Mark all as read',
    emptyTitle: 'No messages',
    emptyAdvice: 'An agent writes here when it has finished a long job or needs your attention.',
  },
  {
    title: 'הודעות',
    description: 'הודעות מהסוכנים שלכם. כדי לענות, כתבו להם בצ׳אט.',
    new: 'חדש',
    markRead: 'סימון הכול כנקרא',
    emptyTitle: 'אין הודעות',
    emptyAdvice: 'סוכן כותב לכאן כשהוא מסיים עבודה ארוכה או זקוק לתשומת לבכם.',
  },
);
