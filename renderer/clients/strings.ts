import { defineStrings } from '../i18n/strings.ts';

export const useClientsStrings = defineStrings(
  'clients',
  {
    title: 'AI apps',
    description:
      'Choose which apps may work on “{{site}}”. Their changes wait for your approval, unless you decide otherwise under Agents.',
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
    bundleTitle: 'Or install an extension in Claude Desktop',
    bundleAdvice: 'It replaces the switch. Save the file, then open it.',
    bundleSaved:
      'Double-click {{file}} and choose Install. It holds a key to this site, so do not share it. To end its access, revoke it under Agents.',
    bundle: 'Save the extension',
    shellNote:
      'An app that can run commands on this computer, such as Claude Code, Cursor or VS Code, runs them as you. Paneldesk controls what it does through Paneldesk, but cannot stop it from going around.',
  },
  {
    title: 'יישומי AI',
    description:
      'בחרו אילו יישומים יוכלו לעבוד על האתר „{{site}}”. השינויים שלהם ממתינים לאישורכם, אלא אם תחליטו אחרת במסך הסוכנים.',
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
    bundleTitle: 'אפשר גם להתקין תוסף ב-Claude Desktop',
    bundleAdvice: 'התוסף בא במקום המתג, לא בנוסף לו. שמרו את הקובץ ולחצו עליו פעמיים.',
    bundleSaved:
      'לחצו פעמיים על {{file}} ובחרו Install. הקובץ מכיל מפתח לאתר, ולכן אל תשתפו אותו. את הגישה שלו מבטלים במסך הסוכנים.',
    bundle: 'שמירת התוסף',
    shellNote:
      'יישום שיכול להריץ פקודות במחשב הזה, כמו Claude Code,‏ Cursor או VS Code, מריץ אותן בהרשאות שלכם. Paneldesk מפקח על מה שעובר דרכו, אבל לא יכול למנוע מיישום כזה לעקוף אותו.',
  },
);
