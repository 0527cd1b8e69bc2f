export const PHONE = '03-555-0142';

export const CATEGORIES = [
  { title: 'Town · העיר', color: '#1c64b4', tags: { en: 'town hall', he: 'עירייה' } },
  { title: 'Culture · תרבות', color: '#9c36b5', tags: { en: 'going out', he: 'בילוי' } },
  { title: 'Sport · ספורט', color: '#2b7a3e', tags: { en: 'local clubs', he: 'קבוצות מקומיות' } },
  { title: 'Business · כלכלה', color: '#b8500a', tags: { en: 'small business', he: 'עסקים קטנים' } },
];

/** Each is a headline and its opening sentence. They take the categories in turn. */
export const STORIES: Record<'en' | 'he', [string, string][]> = {
  en: [
    [
      'Harbour promenade reopens after two years',
      'The promenade reopens on Sunday with a cycle lane and 140 new trees.',
    ],
    ['Jazz festival returns to the old port', 'Twelve bands will play on three stages, and the opening night is free.'],
    ['Sailing club takes the national youth title', 'The crew won the last race by four seconds in a rising wind.'],
    ['Fish market to open on Friday evenings', 'Stallholders voted for a three-month trial of longer hours.'],
    ['Night buses start on three routes', 'Buses will leave the central station every half hour until 3 a.m.'],
    ['Library drops its late fees', 'More than 900 overdue books came back in the first week.'],
    ['Half marathon will close the coast road', 'About 4,000 runners are expected at the starting line at 6:30.'],
    ['Bakery marks fifty years on Fig Street', 'The first oven is still in use, and so is the rye recipe.'],
    ['Council approves a new primary school', 'The school will have eighteen classrooms and a roof garden.'],
    ['"Salt & Light" opens at the town museum', 'The exhibition gathers a century of photographs of the harbour.'],
    ["Women's basketball team wins promotion", 'A three-pointer at the buzzer settled the final, 71 to 69.'],
    ['Old customs house becomes a workspace', 'Sixty desks will be let by the month, with a discount for students.'],
    ['Water works on Cedar Avenue next week', 'Supply will be cut on Tuesday between 9:00 and 14:00.'],
    ['Open-air cinema announces its season', 'Films start at sunset every Thursday on the lighthouse lawn.'],
    ['Municipal pool extends its winter hours', 'Lanes will open at 5:30 on weekdays from next month.'],
    ['Hotels report their busiest autumn', 'Occupancy reached 82%, up from 74% a year earlier.'],
    ['Volunteers clear two tonnes from the beach', 'Three hundred people took part, most of them schoolchildren.'],
    ['Youth orchestra seeks brass players', 'Auditions are open to anyone aged twelve to eighteen.'],
    ['A guide to the five best cycling trails', 'From a flat family loop to a steep climb above the quarry.'],
    ['Farmers market moves to Station Square', 'The new site has shade, parking and room for twenty more stalls.'],
    ['Jerusalem train adds a morning service', 'The 6:52 will reach Jerusalem in just under an hour.'],
    ['Street artists wanted for the sea wall', 'Eight sections of the wall will be painted in the spring.'],
  ],
  he: [
    ['הטיילת נפתחת מחדש אחרי שנתיים של עבודות', 'הטיילת תיפתח ביום ראשון, עם שביל אופניים ו-140 עצים חדשים.'],
    ['פסטיבל הג׳אז חוזר לנמל הישן', 'שנים־עשר הרכבים יופיעו על שלוש במות, והכניסה לערב הפתיחה חופשית.'],
    ['מועדון השיט זכה באליפות הנוער', 'הצוות ניצח בשיוט האחרון בהפרש של ארבע שניות.'],
    ['שוק הדגים ייפתח גם בערב', 'בעלי הדוכנים אישרו תקופת ניסיון של שלושה חודשים.'],
    ['קו מהיר חדש לירושלים', 'הקו ייצא מהתחנה המרכזית בכל חצי שעה ויגיע לירושלים בתוך שעה.'],
    ['הספרייה מבטלת את קנסות האיחור', 'יותר מ-900 ספרים הוחזרו כבר בשבוע הראשון.'],
    ['חצי המרתון יסגור את כביש החוף', 'כ-4,000 רצים צפויים להתייצב על קו הזינוק בשש וחצי בבוקר.'],
    ['המאפייה ברחוב התאנה חוגגת יובל', 'התנור הראשון עדיין עובד, וגם המתכון ללחם השיפון לא השתנה.'],
    ['המועצה אישרה בית ספר יסודי חדש', 'בבית הספר יהיו שמונה־עשרה כיתות וגינה על הגג.'],
    ['תזמורת צה"ל תופיע בגן העירוני', 'המופע יתקיים במוצאי שבת, ומומלץ להביא מחצלת.'],
    ['קבוצת הכדורסל לנשים עלתה ליגה', 'שלשה עם הבאזר הכריעה את משחק הגמר, 69:71.'],
    ['בית המכס הישן יהפוך למתחם עבודה', 'שישים עמדות יושכרו לפי חודש, במחיר של 650 ש"ח.'],
    ['הפסקת מים בשדרות הארז', 'אספקת המים תופסק ביום שלישי בין 9:00 ל-14:00.'],
    ['קולנוע תחת כיפת השמיים', 'ההקרנות יתחילו בכל יום חמישי עם השקיעה, על הדשא שליד המגדלור.'],
    ['הבריכה העירונית מאריכה שעות', 'מהחודש הבא ייפתחו המסלולים כבר ב-5:30 בימי חול.'],
    ['סתיו של שיא במלונות העיר', 'התפוסה הגיעה ל-82%, לעומת 74% בשנה שעברה.'],
    ['מתנדבים אספו שני טונות של פסולת מהחוף', 'שלוש מאות איש השתתפו במבצע, רובם תלמידים.'],
    ['תזמורת הנוער מחפשת נגנים', 'המבחנים פתוחים לבני שתים־עשרה עד שמונה־עשרה.'],
    ['חמישה מסלולי אופניים לסוף השבוע', 'ממסלול משפחתי ומישורי ועד טיפוס תלול מעל המחצבה.'],
    ['שוק האיכרים עובר לכיכר התחנה', 'במקום החדש יש צל, חניה ומקום לעשרים דוכנים נוספים.'],
    ['משלחת מירושלים ביקרה בגינה הקהילתית', 'האורחים באו ללמוד כיצד הפך מגרש נטוש לגינה של שמונים משפחות.'],
    ['דרושים אמני רחוב לקיר הים', 'שמונה קטעים של הקיר ייצבעו באביב.'],
  ],
};

export const PARAGRAPHS = {
  en: [
    'Residents who spoke to us welcomed the news, though several asked what it would mean for parking nearby.',
    'The town hall said that <strong>full details</strong> would be posted on its notice boards in the coming days.',
    '"People have been asking about this for a long time," one neighbour said. "It is good to have an answer."',
    'We will follow the story and update this page as more is known.',
  ],
  he: [
    'תושבים ששוחחו איתנו בירכו על הידיעה, אך כמה מהם שאלו מה יהיה על החניה בסביבה.',
    'מהעירייה נמסר כי <strong>הפרטים המלאים</strong> יפורסמו בלוחות המודעות בימים הקרובים.',
    '"שואלים על זה כבר הרבה זמן", אמרה אחת השכנות. "טוב שיש סוף סוף תשובה".',
    'נמשיך לעקוב ונעדכן את הכתבה כשיתקבלו פרטים נוספים.',
  ],
};

export const CONTACT = {
  en: `<p>Have a tip? Call the newsroom on ${PHONE}.</p>`,
  he: `<p>יש לכם סיפור? התקשרו למערכת: ${PHONE}.</p>`,
};

/** Makes the first story long, and full of what a careless round trip would spoil. */
export const WALKING_GUIDE = [
  '<h2>A walk along it, stop by stop 🚶‍♀️</h2>',
  ...['lighthouse', 'fish market', 'customs house', 'boatyard', 'sea wall', 'salt pools', 'marina', 'north beach'].map(
    (stop, index) =>
      `<p><strong>Stop ${index + 1}: the ${stop}.</strong> About ${(index + 1) * 300} metres from the gate, the path widens ` +
      `beside the ${stop}. There are benches in the shade, a drinking fountain and a ramp down to the water. A sign in Hebrew, ` +
      `Arabic and English tells how the ${stop} looked a hundred years ago.</p>`,
  ),
  '<p>The sign at the gate reads "ברוכים הבאים" &amp; "Welcome".&nbsp;The kiosk\'s map is filed under C:\\maps\\new.</p>',
  '[map zoom="14" pin=\'gate\']',
];
