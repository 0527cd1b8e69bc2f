import IconAppWindow from '@tabler/icons-react/icons/IconAppWindow';
import IconKey from '@tabler/icons-react/icons/IconKey';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useEffect } from 'react';
import { Redirect } from 'wouter';
import { api } from '../api/client.ts';
import { Empty, Loaded, Loading } from '../components/states.tsx';
import { defineStrings } from '../i18n/strings.ts';

const useStrings = defineStrings(
  'review-link',
  {
    openedTitle: 'Opening the review in Paneldesk',
    openedAdvice: 'You can close this tab. If no window comes up, open the Paneldesk app and go to Approvals.',
    inTabTitle: 'The review is open in your Paneldesk tab',
    inTabAdvice: 'Close this tab, and go to that one.',
    noKeyTitle: 'This tab has no key to Paneldesk',
    noKeyAdvice:
      'Open the full address that “paneldesk serve” shows here, and the review will appear. Or open the Paneldesk app and go to Approvals.',
  },
  {
    openedTitle: 'הבדיקה נפתחת ב-Paneldesk',
    openedAdvice: 'אפשר לסגור את הלשונית. אם לא עולה חלון, פתחו את היישום Paneldesk ועברו אל אישורים.',
    inTabTitle: 'הבדיקה פתוחה בלשונית של Paneldesk',
    inTabAdvice: 'סגרו את הלשונית הזאת, ועברו אליה.',
    noKeyTitle: 'ללשונית הזאת אין מפתח ל-Paneldesk',
    noKeyAdvice:
      'פתחו כאן את הכתובת המלאה שמציגה הפקודה paneldesk serve, והבדיקה תופיע. אפשר גם לפתוח את היישום Paneldesk ולעבור אל אישורים.',
  },
);

/** The name of a lock that one tab with the key holds, and of the channel that it listens on. */
const LINKS = 'review-links';

/** Has this tab, which has the key, show the reviews whose links are opened in others. */
export function useLinksFromOtherTabs(): void {
  useEffect(() => {
    const [channel, ended] = [new BroadcastChannel(LINKS), Promise.withResolvers<void>()];
    void navigator.locks.request(LINKS, () => {
      channel.addEventListener('message', ({ data }) => (location.hash = `#/review/${Number(data)}`));
      return ended.promise;
    });
    return () => {
      channel.close();
      ended.resolve();
    };
  }, []);
}

/** A link in a chat outlives the review, so it leads to wherever the write stands now. */
export function ToReview({ writeId }: { writeId: number }): ReactNode {
  const query = useQuery(api.history.row.queryOptions({ write: writeId }, { gcTime: 0 }));
  return (
    <Loaded query={query}>
      {(row) => <Redirect to={`/${row?.open ? 'approvals' : 'history'}/${writeId}`} replace />}
    </Loaded>
  );
}

async function showInApp(writeId: number): Promise<boolean> {
  const reply = await fetch(`/show-review/${writeId}`, { method: 'POST' });
  const { opened = false, retryIn } = (await reply.json()) as { opened?: boolean; retryIn?: number };
  if (!retryIn) return opened;
  await new Promise((resolve) => setTimeout(resolve, retryIn));
  return showInApp(writeId);
}

async function showElsewhere(writeId: number): Promise<'inTab' | 'opened' | 'noKey'> {
  const { held = [] } = await navigator.locks.query();
  if (!held.some(({ name }) => name === LINKS)) return (await showInApp(writeId)) ? 'opened' : 'noKey';
  const channel = new BroadcastChannel(LINKS);
  channel.postMessage(writeId);
  channel.close();
  return 'inTab';
}

/** For a tab with no key: a tab that has it shows the review, or else the desktop app. */
export function ToKeyHolder({ writeId }: { writeId: number }): ReactNode {
  const t = useStrings();
  const { data: state = 'noKey', isPending } = useQuery({
    queryKey: ['show-review', writeId],
    queryFn: () => showElsewhere(writeId),
    staleTime: 'static',
  });
  if (isPending) return <Loading />;
  const icon = state === 'noKey' ? IconKey : IconAppWindow;
  return <Empty icon={icon} title={t(`${state}Title`)} description={t(`${state}Advice`)} />;
}
