import { Alert, Anchor, Button, Text } from '@mantine/core';
import IconCloudOff from '@tabler/icons-react/icons/IconCloudOff';
import IconPencil from '@tabler/icons-react/icons/IconPencil';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { Fields } from '../../server/sites/contract/panel.ts';
import type { Change, PlannedChange } from '../../server/writes/model/change.ts';
import { api } from '../api/client.ts';
import { Cautions } from '../changes/cautions.tsx';
import { PlannedFields } from '../changes/planned-fields.tsx';
import { shownField } from '../changes/shown-field.ts';
import { notifyDone } from '../components/notify.tsx';
import { useShortcuts } from '../components/shortcuts.ts';
import type { MatchChoice } from '../diff/matches.tsx';
import { EditDialog } from '../editor/edit-dialog.tsx';
import { canEdit } from '../editor/value-editor.tsx';
import type { Corrections } from './corrections.ts';
import { useApprovalStrings } from './strings.ts';

interface PendingChangeProps {
  change: Change;
  byMatch: boolean;
  isAlone: boolean;
  corrections: Corrections;
}

function withNames(plan: PlannedChange, names: Record<string, Record<string, string>>): PlannedChange {
  const shown = Object.entries(plan.shown).map(([name, field]) => [
    name,
    { ...field, names: { ...names[name], ...field.names } },
  ]);
  return { ...plan, shown: Object.fromEntries(shown) };
}

/** A change as it would be sent now, with the reviewer's corrections in it. */
export function PendingChange({ change, byMatch, isAlone, corrections }: PendingChangeProps): ReactNode {
  const t = useApprovalStrings();
  const [editing, setEditing] = useState<string>();
  const correction = corrections.of(change);
  const enabled = editing !== undefined || correction?.fields !== undefined;
  const options = useQuery(api.review.options.queryOptions({ change: change.id }, { enabled }));
  const plan = withNames(change.plan, options.data ?? {});
  const after = { ...plan.after, ...correction?.fields } as Fields;
  const written = 'fields' in plan.operation && !plan.unread && !byMatch ? Object.keys(plan.operation.fields) : [];
  const correctable = written.filter((name) => canEdit(shownField(plan, name), after[name]));
  useShortcuts({ e: isAlone && (() => setEditing(correctable[0])) });

  const matchCount = Object.values(plan.spans ?? {}).flat().length;
  function choiceFor(name: string): MatchChoice {
    const skipped = correction?.skipSpans?.[name] ?? [];
    return {
      skipped,
      onToggle(index) {
        const toggled = skipped.includes(index) ? skipped.filter((other) => other !== index) : [...skipped, index];
        const skipSpans = { ...correction?.skipSpans, [name]: toggled };
        const count = Object.values(skipSpans).flat().length;
        if (count === matchCount) notifyDone(t('leaveOutLast'));
        else corrections.set(change, count > 0 ? { skipSpans } : undefined);
      },
    };
  }

  const correctButton = (name: string): ReactNode =>
    correctable.includes(name) && (
      <Button
        size="compact-xs"
        h={28}
        variant="subtle"
        leftSection={<IconPencil size={14} />}
        aria-label={t('correctField', { label: shownField(plan, name).label })}
        onClick={() => setEditing(name)}
      >
        {t('correct')}
      </Button>
    );
  return (
    <>
      {plan.unread && (
        <Alert color="gray" role="note" icon={<IconCloudOff />} py="xs">
          {t('unread')}
        </Alert>
      )}
      <Cautions plan={plan} />
      <PlannedFields
        siteId={change.siteId}
        plan={{ ...plan, after }}
        byMatch={byMatch}
        choiceFor={matchCount > 1 ? choiceFor : undefined}
        actionsFor={correctButton}
      />
      {correction?.fields && (
        <Anchor component="button" size="xs" me="auto" onClick={() => corrections.set(change, undefined)}>
          {t('dropCorrection')}
        </Anchor>
      )}
      {editing !== undefined && (
        <EditDialog
          // What was typed belongs to the passages of the text that it was typed in.
          key={change.fingerprint}
          field={shownField(plan, editing)}
          title={t('correctField', { label: shownField(plan, editing).label })}
          base={plan.before[editing]}
          initial={after[editing] ?? null}
          choices={{ change: change.id, name: editing }}
          onClose={() => setEditing(undefined)}
          onSave={(value) => {
            corrections.set(change, { fields: { ...correction?.fields, [editing]: value } });
            setEditing(undefined);
          }}
        >
          <Text size="xs" c="dimmed">
            {t('correctHint')}
          </Text>
        </EditDialog>
      )}
    </>
  );
}
