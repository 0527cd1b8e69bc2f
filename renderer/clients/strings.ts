import { defineStrings } from '../i18n/strings.ts';

export const useClientsStrings = defineStrings(
  'clients',
  {
    title: 'AI apps',
    off: 'Not connected',
    waiting: 'Switched on. Waiting for {{app}} to restart.',
    working: 'Working.',
    lastCall: 'Last call:',
    quitMac: 'Quit {{app}} completely: switch to it and press ⌘Q. Closing its window is not enough.',
    quitTray:
      'Quit {{app}} completely: right-click its icon near the clock and choose Quit. Closing its window is not enough.',
    quitMenu: 'Quit {{app}} completely: in its File menu, choose Exit.',
    quitTerminal: 'Leave every open session of {{app}} by typing /exit.',
    reopen: 'Open {{app}} again. You will see here as soon as it connects.',
    reopenVsCode: 'Open {{app}} again, start a chat in Agent mode, and trust the Paneldesk server when asked.',
    absent: 'Not found on this computer: {{apps}}.',
    lookAgain: 'Look again',
    noneTitle: 'No AI app was found',
    noneAdvice:
      'Paneldesk works with Claude Desktop, Claude Code, Cursor and VS Code. Install one and open it once, and it will appear here.',
    getClaude: 'Get Claude Desktop',
    promptTitle: 'Try this first',
    promptAdvice: 'Paste it into a new chat. The change will wait for you under Approvals.',
    prompt:
      'Using Paneldesk, show me the five latest articles on “{{site}}”, then submit a clearer title for one of them for my approval.',
    bundle: 'Save the extension',
    shellNote:
      'An app that can run commands on this computer, such as Claude Code, Cursor or VS Code, runs them as you. Paneldesk controls what it does through Paneldesk, but cannot stop it from going around.',
    description:
      'Choose which apps may work on “{{site}}”, and what each may do. Switching one off keeps its limits, notes and waiting changes.',
    expired: 'Its access has ended. Choose a new end under Limits and notes.',
    vanished: 'Paneldesk is no longer in the settings of {{app}}.',
    moved: 'Paneldesk has moved, so {{app}} cannot start it.',
    mend: 'Repair',
    installBundle: 'Open the saved extension and choose Install, unless you have already.',
    bundleTitle: 'No Paneldesk tools in Claude Desktop?',
    bundleAdvice:
      'If a restart did not help, install Paneldesk there as an extension. This switch and these limits hold for it too.',
    bundleSaved: 'Double-click {{file}} and choose Install. It works on this computer only.',
    withoutBundle: 'Connect without the extension',
  },
  {
    title: 'יישומי AI',
    off: 'לא מחובר',
    waiting: 'המתג הופעל. ממתינים להפעלה מחדש של {{app}}.',
    working: 'החיבור פועל.',
    lastCall: 'פנייה אחרונה:',
    quitMac: 'צאו לגמרי מ-{{app}}: עברו אליו והקישו Command ו-Q. סגירת החלון לא מספיקה.',
    quitTray: 'צאו לגמרי מ-{{app}}: לחצו לחיצה ימנית על הסמל שלו ליד השעון ובחרו Quit. סגירת החלון לא מספיקה.',
    quitMenu: 'צאו לגמרי מ-{{app}}: בתפריט File בחרו Exit.',
    quitTerminal: 'צאו מכל שיחה פתוחה של {{app}} בעזרת הפקודה exit.',
    reopen: 'פתחו שוב את {{app}}. ברגע שיתחבר, תראו זאת כאן.',
    reopenVsCode: 'פתחו שוב את {{app}}, התחילו שיחה במצב Agent, ואשרו את השרת של Paneldesk כשתישאלו.',
    absent: 'לא נמצאו במחשב הזה: {{apps}}.',
    lookAgain: 'חיפוש חוזר',
    noneTitle: 'לא נמצא יישום AI',
    noneAdvice:
      'אפשר לחבר את Claude Desktop,‏ Claude Code,‏ Cursor או VS Code. התקינו אחד מהם ופתחו אותו פעם אחת, והוא יופיע כאן.',
    getClaude: 'הורדת Claude Desktop',
    promptTitle: 'מה לבקש קודם',
    promptAdvice: 'הדביקו את זה בשיחה חדשה. השינוי ימתין לכם במסך האישורים.',
    prompt:
      'בעזרת Paneldesk, הצג לי את חמש הכתבות האחרונות באתר „{{site}}”, ואז שלח לאישורי כותרת ברורה יותר לאחת מהן.',
    bundle: 'שמירת התוסף',
    shellNote:
      'יישום שיכול להריץ פקודות במחשב הזה, כמו Claude Code,‏ Cursor או VS Code, מריץ אותן בהרשאות שלכם. Paneldesk מפקח על מה שעובר דרכו, אבל לא יכול למנוע מיישום כזה לעקוף אותו.',
    description:
      'בחרו אילו יישומים יוכלו לעבוד על האתר „{{site}}”, ומה מותר לכל אחד. כיבוי המתג שומר את ההגבלות, הפתקים והשינויים הממתינים.',
    expired: 'הגישה שלו הסתיימה. בחרו מועד חדש תחת „הגבלות ופתקים”.',
    vanished: 'Paneldesk כבר אינו מופיע בהגדרות של {{app}}.',
    moved: 'Paneldesk עבר למקום אחר, ולכן {{app}} לא יכול להפעיל אותו.',
    mend: 'תיקון',
    installBundle: 'פתחו את התוסף ששמרתם ובחרו Install, אם עוד לא עשיתם זאת.',
    bundleTitle: 'הכלים של Paneldesk לא מופיעים ב-Claude Desktop?',
    bundleAdvice: 'אם הפעלה מחדש לא עזרה, התקינו שם את Paneldesk כתוסף. המתג וההגבלות שכאן חלים גם עליו.',
    bundleSaved: 'לחצו פעמיים על {{file}} ובחרו Install. התוסף פועל רק במחשב הזה.',
    withoutBundle: 'חיבור בלי התוסף',
  },
);
