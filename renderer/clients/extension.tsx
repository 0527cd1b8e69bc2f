import { Button, Group, Stack, Text } from '@mantine/core';
import IconDownload from '@tabler/icons-react/icons/IconDownload';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Fold } from '../agents/fold.tsx';
import { api, type Outputs } from '../api/client.ts';
import { saveFile } from '../components/saving/save-file.ts';
import { useClientsStrings } from './strings.ts';

function saveBundle({ fileName, base64 }: Outputs['clients']['bundle']): void {
  saveFile(fileName, [Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], 'application/octet-stream');
}

/** The way out where Claude Desktop does not take up its entry. */
export function Extension({ site, isUsed }: { site: string; isUsed: boolean }): ReactNode {
  const t = useClientsStrings();
  const bundle = useMutation(api.clients.bundle.mutationOptions({ onSuccess: saveBundle }));
  const goBack = useMutation(api.clients.connect.mutationOptions({ onSuccess: () => bundle.reset() }));
  return (
    <Fold label={t('bundleTitle')}>
      <Stack gap="xs">
        <Text size="sm" component="output">
          {bundle.data ? t('bundleSaved', { file: bundle.data.fileName }) : t('bundleAdvice')}
        </Text>
        <Group gap="xs">
          <Button variant="default" leftSection={<IconDownload size={16} />} onClick={() => bundle.mutate({ site })}>
            {t('bundle')}
          </Button>
          {isUsed && (
            <Button variant="subtle" onClick={() => goBack.mutate({ site, client: 'claude-desktop' })}>
              {t('withoutBundle')}
            </Button>
          )}
        </Group>
      </Stack>
    </Fold>
  );
}
