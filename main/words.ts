const english = {
  open: 'Open Paneldesk',
  quit: 'Quit Paneldesk',
  startAtLogin: 'Start at login',
  cannotStart: 'Paneldesk cannot start',
  spreadsheets: 'Spreadsheets',
  cut: 'Cut',
  copy: 'Copy',
  paste: 'Paste',
  edit: 'Edit',
  view: 'View',
  pending: (count: number): string => {
    if (count === 0) return 'Nothing is waiting for approval';
    return count === 1 ? '1 change is waiting for approval' : `${count} changes are waiting for approval`;
  },
  asks: (agent: string): string => `${agent} asks for your approval`,
  messageFrom: (agent: string): string => `Message from ${agent}`,
};

export type Words = typeof english;

const hebrew: Words = {
  open: 'פתיחת Paneldesk',
  quit: 'יציאה מ־Paneldesk',
  startAtLogin: 'הפעלה בכניסה למחשב',
  cannotStart: 'לא ניתן להפעיל את Paneldesk',
  spreadsheets: 'גיליונות',
  cut: 'גזירה',
  copy: 'העתקה',
  paste: 'הדבקה',
  edit: 'עריכה',
  view: 'תצוגה',
  pending: (count) => {
    if (count === 0) return 'אין שינויים שממתינים לאישור';
    return count === 1 ? 'שינוי אחד ממתין לאישור' : `${count} שינויים ממתינים לאישור`;
  },
  asks: (agent) => `בקשת אישור מאת ${agent}`,
  messageFrom: (agent) => `הודעה מאת ${agent}`,
};

export function wordsFor(setting: string, systemLanguage = ''): Words {
  return /^he\b/.test(setting === 'system' ? systemLanguage : setting) ? hebrew : english;
}
