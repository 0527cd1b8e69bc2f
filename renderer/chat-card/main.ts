// The card that a client with MCP Apps shows for a queued write. It only reads: nothing that it can reach approves.
import { App, applyDocumentTheme, applyHostStyleVariables } from '@modelcontextprotocol/ext-apps';
import type { CardChange } from '../../server/mcp/card/diff.ts';
import type { CardStatus } from '../../server/mcp/card/resources.ts';
import { drawChanges, drawHeading, stateOf } from './draw.ts';
import { STRINGS } from './strings.ts';

const WHILE_OPEN_MS = 2000;
/** A settled write can still be undone. */
const ONCE_SETTLED_MS = 6000;

interface Queued {
  approval_id: number;
  review_url: string;
}

const app = new App({ name: 'paneldesk-card', version: '1' });
const part = (selector: string): HTMLElement => document.querySelector(selector)!;

let queued: Queued | undefined;
let shown: { write: CardStatus; changes: CardChange[] } | undefined;
let isCurrent = false;
let isInSight = true;

const reviewUrl = (): string => shown?.write.reviewUrl ?? queued?.review_url ?? '';

function draw(): void {
  const { theme, styles, locale = navigator.language } = app.getHostContext() ?? {};
  if (theme) applyDocumentTheme(theme);
  if (styles?.variables) applyHostStyleVariables(styles.variables);
  if (!queued) return;
  const chosen = shown?.write.language ?? 'system';
  const language = (chosen === 'system' ? locale : chosen).startsWith('he') ? 'he' : 'en';
  const t = STRINGS[language];
  const state = shown && isCurrent ? stateOf(shown.write) : 'unknown';
  Object.assign(document.documentElement, { lang: language, dir: language === 'he' ? 'rtl' : 'ltr' });
  part('header div').replaceChildren(...drawHeading(shown?.write, t));
  Object.assign(part('output'), { textContent: t[state], className: state });
  part('#changes').replaceChildren(...(shown ? drawChanges(shown.write, shown.changes, t) : []));
  part('button').textContent = state === 'pending' ? t.review : t.open;
  part('footer p').textContent = state === 'pending' ? t.summary : '';
  part('#address span').textContent = t.copy;
  part('#address code').textContent = reviewUrl();
  part('main').hidden = false;
}

async function read<Content>(uri: string): Promise<Content> {
  const [content] = (await app.readServerResource({ uri })).contents;
  return JSON.parse((content as { text: string }).text) as Content;
}

async function look(uri: string): Promise<void> {
  const write = await read<CardStatus>(uri);
  const changes = write.revision === shown?.write.revision ? shown.changes : await read<CardChange[]>(`${uri}/diff`);
  shown = { write, changes };
}

/** A long chat holds many cards, so only those in sight ask. */
async function follow(writeId: number): Promise<void> {
  for (let drawn: string | undefined; ;) {
    if (drawn === undefined || (isInSight && !document.hidden)) {
      isCurrent = await look(`paneldesk://writes/${writeId}`).then(
        () => true,
        () => false,
      );
      const state = JSON.stringify([isCurrent, shown?.write]);
      if (state !== drawn) draw();
      drawn = state;
    }
    const isSettled = !isCurrent || ['applied', 'rejected', 'failed'].includes(shown?.write.status ?? '');
    await new Promise((resolve) => setTimeout(resolve, isSettled ? ONCE_SETTLED_MS : WHILE_OPEN_MS));
  }
}

/** From the text, since clients differ on which of text and `structuredContent` they drop. */
function queuedIn(text: string): Queued | undefined {
  try {
    const answer = JSON.parse(text) as Partial<Queued>;
    return answer.review_url ? (answer as Queued) : undefined;
  } catch {
    return undefined;
  }
}

app.addEventListener('toolresult', ({ content: [first] }) => {
  if (queued || first?.type !== 'text') return;
  queued = queuedIn(first.text);
  if (queued) void follow(queued.approval_id);
});
app.addEventListener('hostcontextchanged', draw);

part('button').addEventListener('click', () => {
  // Some clients open only https, and not all of those say so.
  part('#address').hidden = false;
  app.openLink({ url: reviewUrl() }).catch(() => undefined);
});

new IntersectionObserver((entries) => (isInSight = entries.at(-1)!.isIntersecting)).observe(document.body);
void app.connect().then(draw);
