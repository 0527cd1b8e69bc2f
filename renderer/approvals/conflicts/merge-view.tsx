import { Alert, Button, Group, Text, Title } from '@mantine/core';
import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { asText } from '../../../server/common/json.ts';
import { sameValue } from '../../../server/sites/contract/values.ts';
import type { Choice } from '../../../server/text/merging/passages.ts';
import type { Change, PlannedChange } from '../../../server/writes/model/change.ts';
import { api, client } from '../../api/client.ts';
import { Cautions } from '../../changes/cautions.tsx';
import { PlannedFields } from '../../changes/planned-fields.tsx';
import { problemOf } from '../../i18n/problem-text.ts';
import { Loaded } from '../../components/states.tsx';
import classes from '../approvals.module.css';
import { PassageChoice } from './passage-choice.tsx';
import { useConflictStrings } from './strings.ts';

function changesNothing({ operation, before, after, shown }: PlannedChange): boolean {
  const holds = (name: string): boolean => name in before && sameValue(before[name], after[name], shown[name]);
  return operation.kind === 'update' && Object.keys(after).every(holds);
}

interface MergeViewProps {
  change: Change;
  onApplied: () => void;
  onClose: () => void;
}

/** A change on top of the record as it is now: each passage that both sides changed, and what it all comes to. */
export function MergeView({ change, onApplied, onClose }: MergeViewProps): ReactNode {
  const t = useConflictStrings();
  const options = { gcTime: 0, staleTime: Infinity };
  const preview = useQuery(api.approvals.previewOnPresent.queryOptions({ change: change.id }, options));
  const choosing = useMutation({
    scope: { id: 'choices' },
    async mutationFn(chosen: { field: string; passage: string; choice: Choice }) {
      await client.approvals.choose.mutate({ change: change.id, ...chosen });
      await preview.refetch();
    },
  });
  const applying = useMutation(
    api.approvals.applyOnPresent.mutationOptions({ onSuccess: onApplied, onError: () => preview.refetch() }),
  );
  const { data } = preview;
  const all = Object.entries(data?.passages ?? {}).flatMap(([name, own]) => own.map((passage) => ({ name, passage })));
  const left = all.filter(({ passage }) => !passage.choice).length;
  const isEmpty = data !== undefined && left === 0 && changesNothing(data.plan);
  const { code, extra } = (preview.error && problemOf(preview.error)) ?? {};
  return (
    <>
      {code === 'needs_earlier_write' ? (
        <Alert color="gray" role="note" py="xs">
          {t('earlierFirst', { title: asText(extra?.title) })}
        </Alert>
      ) : (
        <Loaded query={preview}>
          {({ plan }) => (
            <>
              {all.map(({ name, passage }, index) => (
                <PassageChoice
                  key={`${name} ${passage.id}`}
                  change={{ ...change, plan }}
                  name={name}
                  passage={passage}
                  place={{ number: index + 1, total: all.length }}
                  isSaving={choosing.isPending}
                  onChoose={(choice, onSuccess) =>
                    choosing.mutate({ field: name, passage: passage.id, choice }, { onSuccess })
                  }
                />
              ))}
              <div>
                <Title order={3}>{t('outcome')}</Title>
                <Text size="sm" c="dimmed">
                  {t(isEmpty ? 'nothingLeft' : 'outcomeHint')}
                </Text>
              </div>
              <Cautions plan={plan} />
              {!isEmpty && <PlannedFields siteId={change.siteId} plan={plan} />}
            </>
          )}
        </Loaded>
      )}
      <Group className={classes.mergeBar} gap="xs">
        <Button
          disabled={!data || left > 0 || isEmpty || choosing.isPending || preview.isFetching}
          loading={applying.isPending}
          onClick={() => data && applying.mutate({ change: change.id, fingerprint: data.fingerprint, wait: false })}
        >
          {t('approve')}
        </Button>
        <Button variant="default" onClick={onClose}>
          {t('back')}
        </Button>
        {left > 0 && <Text size="sm">{t('left', { count: left })}</Text>}
      </Group>
    </>
  );
}
