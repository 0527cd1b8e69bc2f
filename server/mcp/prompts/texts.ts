export interface PromptText {
  title: string;
  description: string;
  /** What each argument asks of the person. */
  inputs?: Record<string, string>;
  /** `{name}` stands for an argument. */
  text: string;
}

const en = {
  write_alt_texts: {
    title: 'Write missing alt texts',
    description: 'Describes the pictures that have no alternative text.',
    text: `Write the missing alt texts on my site. Find them with audit_site (check missing_alt), and look at each picture with view_media before you describe it.
Write one short, plain sentence in the site's language, without "image of". Name a person or a place only if the site does. Leave existing alt texts and purely decorative pictures alone.
Save many at once with set_field and records, about 50 to a write.`,
  },
  fix_broken_links: {
    title: 'Fix broken links',
    description: 'Finds links that lead nowhere, and points them at the right page.',
    text: `Fix the broken links on my site. Find them with audit_site (check broken_links).
For each, look for the page that was meant with list_rows or find_text, and take its address from get_record. Change only the address: with edit_text, or with replace_text if it stands in many places.
Never guess an address, and never remove a link's words. List the links that you could not match, so that I can decide.`,
  },
  write_seo_descriptions: {
    title: 'Write SEO descriptions',
    description: 'Writes a search description for published pages that have none.',
    text: `Write the missing SEO descriptions on my site. Find the pages and the field with audit_site (check missing_seo). If the site has no such field, ask me whether to use the excerpt.
Read each page first. Write 120 to 155 characters in the page's own language, different for each page, and say nothing that the page does not say. Leave existing descriptions alone.
Save many at once with set_field and records, about 50 to a write.`,
  },
  change_everywhere: {
    title: 'Change a detail everywhere',
    description: 'Replaces a phone number, an address or a name across the site.',
    inputs: { old: 'What the site says now', new: 'What it should say' },
    text: `Everywhere on my site, change "{old}" to "{new}".
First search with find_text, also for other ways of writing it (spaces, dashes, a country code, a link). Then try replace_text with __dry_run: true, and check that every match is really this detail. If some are not, or tell of the past, ask me. Then make the change.
Tell me what was left alone and what could not be searched.`,
  },
  draft_article: {
    title: 'Draft an article',
    description: 'Writes a draft in the style of the site.',
    inputs: { topic: 'What it is about, with the facts that it should hold' },
    text: `Draft an article for my site about this: {topic}
First read two recent articles, and follow their language, tone and markup. Use only facts that I gave you or that the site holds, and ask me for what is missing. Choose from the existing categories, write an excerpt, and look for a fitting picture with search_media and view_media.
Save it with save_record as a draft. Do not publish it.`,
  },
  caption_latest_import: {
    title: 'Caption the latest import',
    description: 'Writes captions and alt texts for the photos that were imported last.',
    text: `Caption the photos of my latest import. {files}
Look at them with view_media, ten at a time, and read their present words in the media panel. Fill in only what is empty: a short caption, and an alt text that says what is seen, in the site's language. Keep every credit. Do not guess who is shown, or where: ask me about the event if you need to.
Save many at once with set_field and records.`,
  },
} satisfies Record<string, PromptText>;

export type Job = keyof typeof en;

const he: Record<Job, PromptText> = {
  write_alt_texts: {
    title: 'כתיבת טקסט חלופי חסר',
    description: 'תיאור התמונות שאין להן טקסט חלופי.',
    text: `יש לכתוב את הטקסטים החלופיים החסרים באתר שלי. את התמונות מוצאים עם audit_site (הבדיקה missing_alt), ולפני שמתארים תמונה מסתכלים בה עם view_media.
לכל תמונה משפט אחד קצר ופשוט בשפת האתר, בלי "תמונה של". שם של אדם או של מקום מציינים רק אם הוא מופיע באתר. אין לגעת בטקסט חלופי קיים או בתמונות שהן קישוט בלבד.
שומרים הרבה בבת אחת עם set_field ו-records, כ-50 בכל כתיבה.`,
  },
  fix_broken_links: {
    title: 'תיקון קישורים שבורים',
    description: 'איתור קישורים שאינם מובילים לשום מקום, והפנייתם לעמוד הנכון.',
    text: `יש לתקן את הקישורים השבורים באתר שלי. מוצאים אותם עם audit_site (הבדיקה broken_links).
לכל קישור מחפשים את העמוד שאליו התכוונו עם list_rows או find_text, ולוקחים את כתובתו מ-get_record. משנים רק את הכתובת: עם edit_text, או עם replace_text אם היא מופיעה במקומות רבים.
אין לנחש כתובת ואין למחוק את מילות הקישור. קישורים שלא נמצא להם יעד יש להציג לי ברשימה, כדי שאחליט.`,
  },
  write_seo_descriptions: {
    title: 'כתיבת תיאורי SEO',
    description: 'כתיבת תיאור למנועי חיפוש לעמודים שפורסמו בלעדיו.',
    text: `יש לכתוב את תיאורי ה-SEO החסרים באתר שלי. את העמודים ואת השדה מוצאים עם audit_site (הבדיקה missing_seo). אם אין באתר שדה כזה, יש לשאול אותי אם להשתמש בתקציר.
קודם קוראים כל עמוד. כותבים 120 עד 155 תווים בשפת העמוד, תיאור שונה לכל עמוד, ורק דברים שכתובים בו. אין לגעת בתיאורים קיימים.
שומרים הרבה בבת אחת עם set_field ו-records, כ-50 בכל כתיבה.`,
  },
  change_everywhere: {
    title: 'שינוי פרט בכל האתר',
    description: 'החלפת מספר טלפון, כתובת או שם בכל האתר.',
    inputs: { old: 'מה כתוב באתר עכשיו', new: 'מה צריך להיות כתוב' },
    text: `בכל מקום באתר שלי יש לשנות את "{old}" ל-"{new}".
קודם מחפשים עם find_text, גם בצורות כתיבה אחרות (רווחים, מקפים, קידומת מדינה, קישור). אחר כך מנסים את replace_text עם __dry_run: true, ובודקים שכל התאמה היא באמת הפרט הזה. אם חלקן אינן כאלה, או שהן מספרות על העבר, יש לשאול אותי. רק אז משנים.
בסוף יש לומר לי מה נשאר בלי שינוי ואיפה לא היה אפשר לחפש.`,
  },
  draft_article: {
    title: 'טיוטת כתבה',
    description: 'כתיבת טיוטה בסגנון האתר.',
    inputs: { topic: 'נושא הכתבה, והעובדות שצריכות להופיע בה' },
    text: `יש לכתוב לאתר שלי טיוטת כתבה בנושא הזה: {topic}
קודם קוראים שתי כתבות מהזמן האחרון, ושומרים על השפה, הטון והעיצוב שלהן. משתמשים רק בעובדות שמסרתי או שמופיעות באתר, ואת מה שחסר שואלים אותי. בוחרים מהקטגוריות הקיימות, כותבים תקציר, ומחפשים תמונה מתאימה עם search_media ו-view_media.
שומרים עם save_record כטיוטה. אין לפרסם.`,
  },
  caption_latest_import: {
    title: 'כיתובים לייבוא האחרון',
    description: 'כתיבת כיתובים וטקסט חלופי לתמונות שיובאו לאחרונה.',
    text: `יש לכתוב כיתובים לתמונות מהייבוא האחרון שלי. {files}
מסתכלים בהן עם view_media, עשר בכל פעם, וקוראים בפאנל המדיה מה כבר כתוב עליהן. ממלאים רק את מה שריק: כיתוב קצר, וטקסט חלופי שאומר מה רואים, בשפת האתר. כל קרדיט נשאר כפי שהוא. אין לנחש מי מצולם או איפה: אם צריך, יש לשאול אותי על האירוע.
שומרים הרבה בבת אחת עם set_field ו-records.`,
  },
};

export const TEXTS: Record<
  'en' | 'he',
  { jobs: Record<Job, PromptText>; frame: string; files: string; moreFiles: string; noImport: string }
> = {
  en: {
    jobs: en,
    frame:
      'Start with list_panels, and follow its rules. At the end, tell me what you did and what you left, with the review link of anything that waits for approval.',
    files: 'Their storage ids are {ids}.',
    moreFiles: 'The import has {count} more: tell me so when these are done.',
    noImport:
      'Paneldesk knows of no import to this site, so find the newest files with search_media, and ask me which of them I mean.',
  },
  he: {
    jobs: he,
    frame:
      'מתחילים ב-list_panels ופועלים לפי הכללים שבו. בסוף יש לספר לי בעברית מה נעשה ומה לא, עם הקישור לבדיקה של כל מה שממתין לאישור.',
    files: 'מזהי הקבצים (storage id) הם {ids}.',
    moreFiles: 'בייבוא יש עוד {count}: יש לומר לי זאת בסיום.',
    noImport:
      'ל-Paneldesk לא ידוע על ייבוא לאתר הזה, ולכן יש למצוא את הקבצים החדשים ביותר עם search_media ולשאול אותי לאילו מהם הכוונה.',
  },
};
