import { Alert, Button, Group } from '@mantine/core';
import IconHelpCircle from '@tabler/icons-react/icons/IconHelpCircle';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { Verdict } from '../../../server/writes/model/change.ts';
import { api } from '../../api/client.ts';
import type { Review } from '../../changes/review-query.ts';
import { Confirm } from '../../components/confirm.tsx';
import { ProblemAlert } from '../../components/states.tsx';
import { defineStrings } from '../../i18n/strings.ts';

const useStrings = defineStrings(
  'settleAll',
  {
    title: 'It is not known whether the site applied {{count, number}} of these changes',
    advice:
      'Paneldesk has not found them on the site, and keeps looking. Answer for all of them here, or for each below.',
    applied: 'All are on the site',
    not_applied: 'Give them all up',
    send_again: 'Send them all again',
    applied_means:
      'They are recorded as applied, on your word. A new record cannot be undone unless you give its id, below.',
    not_applied_means:
      'They are closed, and nothing more is sent. Any that Paneldesk finds in a last look count as applied.',
    send_again_means:
      'Paneldesk looks once more, then checks and sends those that are missing. If the site is still working on them, a new record may be made twice.',
  },
  {
    title: 'לא ידוע אם האתר ביצע {{count, number}} מהשינויים האלה',
    advice: 'הם לא נמצאו באתר, והחיפוש נמשך. אפשר לענות כאן על כולם, או למטה על כל אחד.',
    applied: 'כולם מופיעים באתר',
    not_applied: 'ויתור על כולם',
    send_again: 'שליחת כולם מחדש',
    applied_means: 'הם יירשמו כשינויים שבוצעו, על סמך דבריכם. כדי שיהיה אפשר לבטל רשומה חדשה, ציינו למטה את מספרה.',
    not_applied_means: 'הם ייסגרו ודבר לא יישלח עוד. מה שיימצא באתר בבדיקה אחרונה יירשם כשינוי שבוצע.',
    send_again_means:
      'האתר ייבדק שוב, ומה שחסר בו ייבדק ויישלח. אם האתר עדיין מטפל בהם, רשומה חדשה עלולה להיווצר פעמיים.',
  },
);

/** One answer for all the changes of a write whose outcome is unknown. */
export function SettleAll({ review: { writes, index } }: { review: Review }): ReactNode {
  const t = useStrings();
  const [verdict, setVerdict] = useState<Verdict>();
  const close = (): void => setVerdict(undefined);
  const settling = useMutation(
    api.approvals.settle.mutationOptions({ meta: { showsOwnError: true }, onSuccess: close }),
  );
  const count = index.filter(({ status }) => status === 'uncertain').length;
  const [write, another] = writes;
  if (!write || another || count < 2) return null;
  return (
    <Alert color="orange" role="note" icon={<IconHelpCircle />} title={t('title', { count })}>
      {t('advice')}
      <Group gap="xs" mt="xs">
        {(['applied', 'not_applied', 'send_again'] as const).map((each) => (
          <Button key={each} size="xs" variant="default" onClick={() => (settling.reset(), setVerdict(each))}>
            {t(each)}
          </Button>
        ))}
      </Group>
      {verdict && (
        <Confirm
          opened
          title={t(verdict)}
          confirmLabel={t(verdict)}
          loading={settling.isPending}
          onConfirm={() => settling.mutate({ write: write.id, verdict, wait: false })}
          onClose={close}
        >
          {t(`${verdict}_means`)}
          <ProblemAlert error={settling.error} />
        </Confirm>
      )}
    </Alert>
  );
}
