import { Button, Loader } from '@mantine/core';
import IconDownload from '@tabler/icons-react/icons/IconDownload';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useRef, useState } from 'react';
import type { ActivityFilter } from '../../server/agents/activity.ts';
import { client } from '../api/client.ts';
import { saveFile } from '../components/save-file.ts';
import { useActivityStrings } from './strings.ts';

/** Fetches the file a part at a time, so that neither the page nor the server stands still. A second press stops it. */
export function ExportButton({ filter }: { filter: ActivityFilter }): ReactNode {
  const t = useActivityStrings();
  const [count, setCount] = useState(0);
  const isStopped = useRef(false);
  const exporting = useMutation({
    async mutationFn() {
      isStopped.current = false;
      setCount(0);
      const parts: Blob[] = [];
      let cursor: number | undefined;
      do {
        const { text, calls, next } = await client.activity.csv.query({ ...filter, cursor });
        if (isStopped.current) return;
        // The browser may keep a blob on disk, which it cannot do with a string.
        parts.push(new Blob([text]));
        setCount((before) => before + calls);
        cursor = next;
      } while (cursor);
      saveFile(`paneldesk-activity-${new Date().toLocaleDateString('sv')}.csv`, parts, 'text/csv');
    },
  });
  return (
    <Button
      variant="default"
      leftSection={exporting.isPending ? <Loader size={14} /> : <IconDownload size={16} />}
      onClick={() => (exporting.isPending ? (isStopped.current = true) : exporting.mutate())}
    >
      {exporting.isPending ? t('exporting', { count }) : t('export')}
    </Button>
  );
}
