import type { MirrorCodes } from '../../../server/common/problem-codes/mirror.ts';

export const mirror: Record<MirrorCodes['translated'], string> = {
  mirror_not_whole:
    'לשם כך דרוש האתר כולו, ו-Paneldesk קרא עד כה {{held}} מתוך {{total}} רשומות. הקריאה נמשכת: נסו שוב בעוד כמה דקות.',
  mirror_rebuilding: 'Paneldesk בונה מחדש את העותק שלו של האתר. נסו שוב בעוד רגע.',
};
