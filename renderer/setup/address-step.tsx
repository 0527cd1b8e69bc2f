import { Button, Card, Group, Stack, Text, TextInput } from '@mantine/core';
import IconWorld from '@tabler/icons-react/icons/IconWorld';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { api, type Outputs } from '../api/client.ts';
import { focusOnArrival } from '../components/focus.ts';
import { ProblemAlert, ProblemText } from '../components/states.tsx';
import { useCommonStrings } from '../components/strings.ts';
import type { Draft } from './form/draft.ts';
import classes from './setup.module.css';
import { useSetupStrings } from './strings.ts';

export type Found = Outputs['setup']['discover'] & Pick<Draft, 'kind'>;

interface AddressStepProps {
  initial?: string;
  /** The CMS of a saved site, which a change of address does not change. */
  kind?: Draft['kind'];
  onFound: (found: Found) => void;
  onCancel?: () => void;
}

export function AddressStep({ initial = '', kind, onFound, onCancel }: AddressStepProps): ReactNode {
  const t = useSetupStrings();
  const common = useCommonStrings();
  const [address, setAddress] = useState(initial);
  const discover = useMutation(api.setup.discover.mutationOptions({ meta: { showsOwnError: true } }));
  const unknown = discover.data;

  function look(): void {
    discover.mutate(
      { address },
      {
        onSuccess(found) {
          const settled = kind ?? found.kind;
          if (settled) onFound({ ...found, kind: settled });
        },
      },
    );
  }

  return (
    <Card
      component="form"
      onSubmit={(event) => {
        event.preventDefault();
        if (!discover.isPending) look();
      }}
    >
      <Stack gap="md">
        <TextInput
          size="md"
          label={t('address')}
          description={t(kind ? 'addressMoved' : 'addressHint')}
          placeholder="example.com"
          leftSection={<IconWorld size={18} aria-hidden />}
          classNames={{ input: classes.latin }}
          styles={{ input: { paddingInline: 42 }, description: { marginBlock: '2px 12px' } }}
          inputMode="url"
          autoComplete="off"
          spellCheck={false}
          ref={focusOnArrival}
          value={address}
          onChange={({ target }) => {
            setAddress(target.value);
            discover.reset();
          }}
        />
        <ProblemAlert error={discover.error} />
        {unknown && !unknown.kind ? (
          <Stack gap="xs" role="alert">
            <Text size="sm" fw={600}>
              {t('whichKind')}
            </Text>
            <Text size="sm" c="dimmed">
              {unknown.problem && <ProblemText error={unknown.problem} />} {t('whichKindAdvice')}
            </Text>
            <Group gap="xs">
              {(['wordpress', 'wizzo'] as const).map((chosen) => (
                <Button
                  key={chosen}
                  variant="default"
                  onClick={() => onFound({ ...unknown, kind: chosen, problem: undefined })}
                >
                  {t(chosen)}
                </Button>
              ))}
            </Group>
          </Stack>
        ) : (
          <Group justify="flex-end" gap="xs">
            {onCancel && (
              <Button variant="default" onClick={onCancel}>
                {common('cancel')}
              </Button>
            )}
            <Button type="submit" loading={discover.isPending}>
              {t('continue')}
            </Button>
          </Group>
        )}
      </Stack>
    </Card>
  );
}
