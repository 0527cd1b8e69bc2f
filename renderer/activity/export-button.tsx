import { Button, Loader } from '@mantine/core';
import IconDownload from '@tabler/icons-react/icons/IconDownload';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useRef, useState } from 'react';
import type { ActivityFilter, LoggedCall } from '../../server/agents/activity.ts';
import { client } from '../api/client.ts';
import { type CsvRows, ROWS_AT_ONCE, saveCsv } from '../components/saving/save-csv.ts';
import { useLanguage } from '../i18n/language.ts';
import { causeOf } from './causes.ts';
import { useActivityStrings } from './strings.ts';

/** Local time as 2027-01-31 14:05:00, which a spreadsheet reads as a date in any region. */
const TIMES = new Intl.DateTimeFormat('sv', { dateStyle: 'short', timeStyle: 'medium' });

/** A second press stops it. */
export function ExportButton({ filter }: { filter: ActivityFilter }): ReactNode {
  const t = useActivityStrings();
  const language = useLanguage();
  const [count, setCount] = useState(0);
  const stop = useRef<AbortController>(undefined);
  const columns: [string, (call: LoggedCall) => string | number | null][] = [
    [t('time'), ({ at }) => TIMES.format(at)],
    [t('agent'), ({ agent }) => agent],
    [t('site'), ({ site }) => site],
    [t('tool'), ({ tool }) => tool],
    [t('outcome'), ({ outcome }) => t(`outcome.${outcome}`)],
    [t('tookMilliseconds'), ({ milliseconds }) => milliseconds],
    [t('address'), ({ address }) => address],
    [t('arguments'), (call) => call.arguments],
    [t('error'), ({ error }) => error],
    [t('cause'), (call) => causeOf(call, language)],
  ];

  async function* parts(): AsyncGenerator<CsvRows> {
    yield [columns.map(([heading]) => heading)];
    let cursor: number | undefined;
    do {
      const { calls, next } = await client.activity.list.query({ ...filter, cursor, limit: ROWS_AT_ONCE });
      yield calls.map((call) => columns.map(([, cell]) => cell(call)));
      setCount((before) => before + calls.length);
      cursor = next;
    } while (cursor);
  }
  const exporting = useMutation({
    mutationFn() {
      stop.current = new AbortController();
      setCount(0);
      return saveCsv(`paneldesk-activity-${new Date().toLocaleDateString('sv')}`, parts(), stop.current.signal);
    },
  });
  return (
    <Button
      variant="default"
      leftSection={exporting.isPending ? <Loader size={14} /> : <IconDownload size={16} />}
      onClick={() => (exporting.isPending ? stop.current?.abort() : exporting.mutate())}
    >
      {exporting.isPending ? t('exporting', { count }) : t('export')}
    </Button>
  );
}
