import { foldLoosely } from '../../common/loose-fold.ts';

export const SHEET_PARTS = [
  'file',
  'title',
  'description',
  'alt',
  'tags',
  'copyright',
  'panel',
  'record',
  'field',
] as const;

export type SheetPart = (typeof SHEET_PARTS)[number];

/** For each part, the number of its column, from 0. */
export type Columns = Partial<Record<SheetPart, number>>;

/** The surer headings come first, and win when a sheet has two. */
const HEADINGS: Record<SheetPart, string> = {
  file: 'file name, file, source file, image file, image name, photo name, path, image, photo, picture, name, שם קובץ, שם הקובץ, קובץ, שם תמונה, שם התמונה, תמונה, שם',
  title: 'title, image title, photo title, headline, heading, כותרת, כותרת התמונה, כותרת תמונה',
  description:
    'description, caption, image description, photo description, image caption, photo caption, captions, תיאור, תאור, תיאור התמונה, תיאור תמונה, כיתוב, כיתוב תמונה, כיתוב התמונה, כיתוב לתמונה, כתובית',
  alt: 'alt text, alt, alternative text, alternate text, טקסט חלופי, טקסט אלטרנטיבי, תיאור חלופי, אלט',
  tags: 'tags, keywords, tag, keyword, תגיות, תגים, מילות מפתח',
  copyright:
    'copyright, copyrights, credit, credits, photo credit, rights, photographer, זכויות יוצרים, זכויות, קרדיט, קרדיט צילום, קרדיט צלם, שם הצלם, צילום, צלם, צלמת',
  panel: 'panel, post type, פאנל, פנל, סוג תוכן',
  record: 'record id, record, post id, מזהה רשומה, מספר רשומה, רשומה',
  field: 'field, field name, שדה, שם שדה, שם השדה',
};
/** Elsewhere these only number the rows, so they name a record only beside a panel's column. */
const WEAK_RECORD_HEADINGS = 'id, מזהה';

function keyOf(heading: string): string {
  return foldLoosely(heading.slice(0, 100))
    .replace(/\([^()]*\)/g, '')
    .replace(/[^\p{L}\p{N}]/gu, '');
}

const KEYS = SHEET_PARTS.map((part) => [part, HEADINGS[part].split(',').map(keyOf)] as const);

export function matchColumns(headings: string[]): Columns {
  const keys = headings.map(keyOf);
  const find = (wanted: string[]): number | undefined => wanted.map((key) => keys.indexOf(key)).find((at) => at >= 0);
  const columns: Columns = {};
  for (const [part, wanted] of KEYS) {
    const weak = part === 'record' && columns.panel !== undefined ? WEAK_RECORD_HEADINGS.split(',').map(keyOf) : [];
    const column = find([...wanted, ...weak]);
    if (column !== undefined) columns[part] = column;
  }
  return columns;
}
