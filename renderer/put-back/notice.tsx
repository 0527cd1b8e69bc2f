import { Alert, Anchor, Button, Group } from '@mantine/core';
import IconArrowBackUp from '@tabler/icons-react/icons/IconArrowBackUp';
import { useMutation, useQuery } from '@tanstack/react-query';
import { Fragment, type ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { api, client, type Outputs } from '../api/client.ts';
import { reload } from '../api/live.ts';
import { useOverview } from '../api/overview.ts';
import { Name } from '../components/name.tsx';
import { notifyDone } from '../components/notify.tsx';
import { defineStrings } from '../i18n/strings.ts';

const MOST_NAMED = 3;

const useStrings = defineStrings(
  'putBack',
  {
    title_one: 'A change that was applied is no longer on {{site}}',
    title_other: '{{count, number}} changes that were applied are no longer on {{site}}',
    cause: 'The earlier version is back, as happens when someone saves from an old tab or another Paneldesk.',
    repeat: 'The earlier version is back a second time, so someone may want it that way. Ask your colleagues first.',
    more: 'and {{count, number}} more',
    untitled: '(no title)',
    applyAgain: 'Review and apply again',
    dismiss: 'Leave as it is',
    isBack: 'The site has changed since, and there is nothing to apply again.',
  },
  {
    title_one: 'שינוי שהוחל כבר אינו באתר {{site}}',
    title_other: '{{count, number}} שינויים שהוחלו כבר אינם באתר {{site}}',
    cause: 'הגרסה הקודמת חזרה, כפי שקורה כששומרים מכרטיסייה ישנה או מ־Paneldesk אחר.',
    repeat: 'הגרסה הקודמת חזרה בפעם השנייה, וייתכן שמישהו רוצה בה. שאלו תחילה את עמיתיכם.',
    more: 'ועוד {{count, number}}',
    untitled: '(ללא כותרת)',
    applyAgain: 'בדיקה והחלה מחדש',
    dismiss: 'להשאיר כך',
    isBack: 'האתר השתנה מאז, ואין מה להחיל מחדש.',
  },
);

function SiteNotice({ notices }: { notices: Outputs['putBack']['list'] }): ReactNode {
  const t = useStrings();
  const [, navigate] = useLocation();
  const { siteId, isRepeat } = notices[0]!;
  const site = useOverview()?.sites.find(({ id }) => id === siteId)?.name;
  const changes = notices.map(({ change }) => change);
  const dismiss = useMutation(api.putBack.dismiss.mutationOptions());
  const again = useMutation({
    async mutationFn() {
      const { writeId } = await client.putBack.applyAgain.mutate({ siteId, changes });
      await reload(['writes']);
      if (writeId === null) notifyDone(t('isBack'));
      else navigate(`/approvals/${writeId}`);
    },
  });
  const records = [...new Map(notices.map(({ title, writeId }) => [title, writeId]))];
  return (
    <Alert
      color="orange"
      radius={0}
      flex="none"
      py="xs"
      icon={<IconArrowBackUp className="mirrored" />}
      title={t('title', { count: notices.length, site })}
    >
      {t(isRepeat ? 'repeat' : 'cause')}
      <Group gap="xs" mt={4}>
        <div style={{ flex: '1 1 200px' }}>
          {records.slice(0, MOST_NAMED).map(([title, writeId], at) => (
            <Fragment key={title}>
              {at > 0 && ' · '}
              <Anchor component={Link} href={`/history/${writeId}`} inherit c="inherit" underline="always">
                <Name>{title || t('untitled')}</Name>
              </Anchor>
            </Fragment>
          ))}
          {records.length > MOST_NAMED && ` ${t('more', { count: records.length - MOST_NAMED })}`}
        </div>
        {!isRepeat && (
          <Button size="xs" loading={again.isPending} onClick={() => again.mutate()}>
            {t('applyAgain')}
          </Button>
        )}
        <Button size="xs" variant="default" disabled={again.isPending} onClick={() => dismiss.mutate({ changes })}>
          {t('dismiss')}
        </Button>
      </Group>
    </Alert>
  );
}

/** Tells of applied changes that the site has lost again, until the reviewer answers. */
export function PutBackNotices(): ReactNode {
  const { data = [] } = useQuery(api.putBack.list.queryOptions());
  return [...Map.groupBy(data, ({ siteId, isRepeat }) => `${siteId} ${isRepeat}`)].map(([key, notices]) => (
    <SiteNotice key={key} notices={notices} />
  ));
}
