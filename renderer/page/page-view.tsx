import { Alert, Anchor, Button, Checkbox, Group, Loader, SegmentedControl, Stack, Text } from '@mantine/core';
import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useMemo, useState } from 'react';
import type { DrawnPage } from '../../server/pages/copies/page-view.ts';
import type { Change } from '../../server/writes/model/change.ts';
import { api } from '../api/client.ts';
import { shownField } from '../changes/shown-field.ts';
import { notifyDone } from '../components/notify.tsx';
import { Loaded } from '../components/states.tsx';
import { useFormats } from '../i18n/format.ts';
import { PageFrame } from './page-frame.tsx';
import classes from './page.module.css';
import { usePageStrings } from './strings.ts';

const SIDES = ['before', 'after'] as const;
const WIDTHS = { desktop: 1280, phone: 390 };
const MARK_COLORS = { before: '#e03131', after: '#2f9e44' };

type Side = (typeof SIDES)[number];
type Screen = keyof typeof WIDTHS;

function Refresh({ change }: { change: number }): ReactNode {
  const t = usePageStrings();
  const onSuccess = (isFetched: boolean): void => (isFetched ? undefined : notifyDone(t('notRefreshed')));
  const refresh = useMutation(api.pages.refresh.mutationOptions({ onSuccess }));
  return (
    <Anchor component="button" inherit disabled={refresh.isPending} onClick={() => refresh.mutate({ change })}>
      {t('refresh')} {refresh.isPending && <Loader size={10} />}
    </Anchor>
  );
}

/** Whatever keeps the drawing from being the page itself. */
function Limits({ change: { plan }, page }: { change: Change; page: DrawnPage }): ReactNode {
  const t = usePageStrings();
  const formats = useFormats();
  const { lender, staysHidden, unplaced, undrawn, unstyled, lacking } = page;
  const lines = [
    unplaced.length > 0 &&
      t('unplaced', { fields: formats.list(unplaced.map((name) => shownField(plan, name).label)) }),
    undrawn.length > 0 && t('undrawn', { names: formats.list(undrawn) }),
    unstyled.length > 0 && t('unstyled', { names: formats.list(unstyled) }),
    lender !== undefined && t('lender', { title: lender }),
    staysHidden && t('staysHidden'),
    lacking > 0 && t('lacking', { count: lacking }),
  ].filter(Boolean);
  return (
    lines.length > 0 && (
      <Alert color="gray" role="note" py={6} styles={{ message: { fontSize: 'var(--mantine-font-size-xs)' } }}>
        {lines.join(' ')}
      </Alert>
    )
  );
}

function Drawn({ change, page }: { change: Change; page: DrawnPage }): ReactNode {
  const t = usePageStrings();
  const formats = useFormats();
  const [shown, setShown] = useState<Side>('after');
  const [screen, setScreen] = useState<Screen>('desktop');
  // Loading the side that is out of sight would only hold up the other.
  const [needsBoth, setNeedsBoth] = useState(false);
  if (!needsBoth && (shown === 'before' || screen === 'phone')) setNeedsBoth(true);
  const [isMarked, setMarked] = useState(true);
  const [place, setPlace] = useState(0);
  const documents = useMemo(() => {
    const whole = (html: string): string =>
      html.replaceAll(/paneldesk-file:(\d+)/g, (token, at: string) => page.files[Number(at)] ?? token);
    return SIDES.map((side) => ('html' in page[side] ? whole(page[side].html) : undefined));
  }, [page]);
  const places = Math.max(
    ...SIDES.map((side) => ('html' in page[side] ? page[side].html.split('-change="here"').length - 1 : 0)),
  );
  const footer = (
    <Text size="xs" c="dimmed">
      {t('saved', { time: formats.dateTime(page.savedAt) })} <Refresh change={change.id} />
    </Text>
  );
  if ('absent' in page.after && page.after.absent === 'unplaced') {
    return (
      <Alert color="gray" role="note" py="xs">
        {t('absent.unplaced')} {footer}
      </Alert>
    );
  }

  const sideOf = (side: Side, at: number): ReactNode => {
    const drawn = page[side];
    return (
      <div
        key={side}
        data-behind={(screen === 'desktop' && side !== shown) || undefined}
        style={{ maxWidth: WIDTHS[screen] }}
      >
        {screen === 'phone' && (
          <Text size="xs" fw={600} ta="center" mb={4}>
            {t(side)}
          </Text>
        )}
        {'absent' in drawn ? (
          <Text size="sm" c="dimmed" className={classes.absent}>
            {t(`absent.${drawn.absent}`)}
          </Text>
        ) : (
          <PageFrame
            html={documents[at]!}
            title={t(`frame.${side}`)}
            width={WIDTHS[screen]}
            mark={isMarked ? MARK_COLORS[side] : undefined}
            place={place}
          />
        )}
      </div>
    );
  };
  return (
    <Stack gap="xs">
      <Group gap="xs">
        <SegmentedControl
          size="xs"
          aria-label={t('width')}
          value={screen}
          onChange={setScreen}
          data={(['desktop', 'phone'] as const).map((value) => ({ value, label: t(value) }))}
        />
        {screen === 'desktop' && (
          <SegmentedControl
            size="xs"
            aria-label={t('side')}
            value={shown}
            onChange={setShown}
            data={SIDES.map((value) => ({ value, label: t(value) }))}
          />
        )}
        <Checkbox size="xs" ms="auto" label={t('mark')} checked={isMarked} onChange={() => setMarked(!isMarked)} />
        {places > 1 && (
          <Button size="compact-xs" variant="subtle" h={28} onClick={() => setPlace(place + 1)}>
            {t('nextChange')}
          </Button>
        )}
      </Group>
      <Limits change={change} page={page} />
      <div className={classes.sides}>{SIDES.map((side, at) => (needsBoth || side === shown) && sideOf(side, at))}</div>
      {footer}
    </Stack>
  );
}

/** The public page before and after a change, from its saved copy. */
export function PageView({ change }: { change: Change }): ReactNode {
  const t = usePageStrings();
  const input = { change: change.id, fingerprint: change.fingerprint };
  const query = useQuery(api.pages.view.queryOptions(input, { gcTime: 0, placeholderData: keepPreviousData }));
  return (
    <Loaded query={query}>
      {(page) =>
        page.state === 'drawn' ? (
          <Drawn change={change} page={page} />
        ) : (
          <Alert color="gray" role="note" py="xs" icon={page.state === 'saving' && <Loader size="xs" />}>
            {t(page.state)} {page.state !== 'saving' && <Refresh change={change.id} />}
          </Alert>
        )
      }
    </Loaded>
  );
}
