import IconAppWindow from '@tabler/icons-react/icons/IconAppWindow';
import IconKey from '@tabler/icons-react/icons/IconKey';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Redirect } from 'wouter';
import { api } from '../api/client.ts';
import { Empty, Loaded, Loading } from '../components/states.tsx';
import { defineStrings } from '../i18n/strings.ts';

const useStrings = defineStrings(
  'review-link',
  {
    openedTitle: 'Opening the review in Paneldesk',
    openedAdvice: 'You can close this tab. If no window comes up, open the Paneldesk app and go to Approvals.',
    noKeyTitle: 'This browser has no key to Paneldesk',
    noKeyAdvice:
      'Open the full address that “paneldesk serve” shows, here or in another tab, and the review will appear. Or open the Paneldesk app and go to Approvals.',
  },
  {
    openedTitle: 'הבדיקה נפתחת ב-Paneldesk',
    openedAdvice: 'אפשר לסגור את הלשונית. אם לא עולה חלון, פתחו את היישום Paneldesk ועברו אל אישורים.',
    noKeyTitle: 'לדפדפן הזה אין מפתח ל-Paneldesk',
    noKeyAdvice:
      'פתחו את הכתובת המלאה שמציגה הפקודה paneldesk serve, כאן או בלשונית אחרת, והבדיקה תופיע. אפשר גם לפתוח את היישום Paneldesk ולעבור אל אישורים.',
  },
);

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

/** For a browser with no key: the desktop app shows the review, if there is one. */
export function ToDesktopApp({ writeId }: { writeId: number }): ReactNode {
  const t = useStrings();
  const query = useQuery({
    queryKey: ['show-review', writeId],
    queryFn: () => showInApp(writeId),
    staleTime: 'static',
  });
  if (query.isPending) return <Loading />;
  const state = query.data ? 'opened' : 'noKey';
  return (
    <Empty icon={query.data ? IconAppWindow : IconKey} title={t(`${state}Title`)} description={t(`${state}Advice`)} />
  );
}
