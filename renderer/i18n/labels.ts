import { worded } from '../diff/names.ts';
import { i18next } from './language.ts';

/** For the usual sections, fields, options and buttons, which a site's API names in English. */
const HEBREW_LABELS = new Map(
  Object.entries({
    Title: 'כותרת',
    Name: 'שם',
    Content: 'תוכן',
    Body: 'גוף הכתבה',
    Excerpt: 'תקציר',
    Summary: 'תקציר',
    Description: 'תיאור',
    Caption: 'כיתוב',
    Slug: 'מזהה לכתובת',
    Address: 'כתובת',
    Status: 'מצב',
    Date: 'תאריך',
    Author: 'מחבר',
    Parent: 'הורה',
    Order: 'סדר',
    Priority: 'עדיפות',
    Kind: 'סוג',
    Colour: 'צבע',
    Template: 'תבנית',
    Format: 'פורמט',
    Sticky: 'נעוץ',
    Password: 'סיסמה',
    Comments: 'תגובות',
    Pingbacks: 'פינגבקים',
    Category: 'קטגוריה',
    Categories: 'קטגוריות',
    Tags: 'תגיות',
    Gallery: 'גלריה',
    'Featured image': 'תמונה ראשית',
    'Main picture': 'תמונה ראשית',
    'Alternative text': 'טקסט חלופי',
    'Opens in': 'נפתח ב',
    Published: 'פורסם',
    Scheduled: 'מתוזמן',
    Draft: 'טיוטה',
    Private: 'פרטי',
    Pending: 'ממתין',
    'Pending review': 'ממתין לסקירה',
    Approved: 'מאושר',
    Spam: 'זבל',
    Trash: 'פח',
    Open: 'פתוח',
    Closed: 'סגור',
    Default: 'ברירת מחדל',
    'New tab': 'כרטיסייה חדשה',
    Standard: 'רגיל',
    Tooltip: 'תיאור צץ',
    'CSS classes': 'מחלקות CSS',
    "Author's website": 'אתר הכותב',
    'Author name': 'שם הכותב',
    'Author email': 'דוא״ל הכותב',
    'File address': 'כתובת הקובץ',
    'File type': 'סוג הקובץ',
    'Widget type': 'סוג הווידג׳ט',
    'Other settings': 'הגדרות נוספות',
    'Kind of target': 'סוג היעד',
    Target: 'יעד',
    Link: 'קישור',
    Modified: 'עודכן',
    Post: 'פוסט',
    Posts: 'פוסטים',
    Pages: 'עמודים',
    Media: 'מדיה',
    Widgets: 'וידג׳טים',
    Templates: 'תבניות',
    'Template Parts': 'חלקי תבנית',
    'Navigation Menus': 'תפריטים',
    'Navigation Menu Items': 'פריטי תפריט',
    Articles: 'כתבות',
    Text: 'טקסט',
    Heading: 'כותרת',
    Paragraph: 'פסקה',
    Button: 'כפתור',
    Image: 'תמונה',
    'Text editor': 'טקסט',
    Class: 'מחלקת עיצוב',
    Style: 'עיצוב',
    Align: 'יישור',
    Size: 'גודל',
    Width: 'רוחב',
    Height: 'גובה',
    Columns: 'עמודות',
    Publish: 'פרסום',
    Unpublish: 'ביטול הפרסום',
    'Submit for review': 'שליחה לסקירה',
    'Switch to draft': 'החזרה לטיוטה',
    'Make private': 'הפיכה לפרטי',
    Restore: 'שחזור',
    Approve: 'אישור',
    Unapprove: 'ביטול האישור',
    'Mark as spam': 'סימון כזבל',
  }),
);

export function labelled(label: string): string {
  return (i18next.language === 'he' && HEBREW_LABELS.get(label)) || label;
}

const KEY_LABELS = new Map([
  ['featured_media', 'Featured image'],
  ['alt_text', 'Alternative text'],
  ['comment_status', 'Comments'],
  ['ping_status', 'Pingbacks'],
]);

/** For a field or a panel of which only the key is at hand. */
export function labelOfKey(key: string): string {
  return labelled(KEY_LABELS.get(key) ?? worded(key.replace(/^(meta|acf|instance)\./, '')));
}

/** Such as "Button · Link". Two English names may be one in Hebrew. */
export function labelOfPlace(names: string[]): string {
  return [...new Set(names.map(labelled))].join(' · ');
}
