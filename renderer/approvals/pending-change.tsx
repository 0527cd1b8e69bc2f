import { Alert, Anchor, Button } from '@mantine/core';
import IconCloudOff from '@tabler/icons-react/icons/IconCloudOff';
import IconPencil from '@tabler/icons-react/icons/IconPencil';
import { type ReactNode, useState } from 'react';
import type { Change } from '../../server/writes/model/change.ts';
import { matchesOf } from '../../server/writes/model/matches.ts';
import { Cautions } from '../changes/cautions.tsx';
import { PlannedFields } from '../changes/planned-fields.tsx';
import { shownField } from '../changes/shown-field.ts';
import { Confirm } from '../components/confirm.tsx';
import { notifyDone } from '../components/notify.tsx';
import { useShortcuts } from '../components/shortcuts.ts';
import type { MatchChoice } from '../diff/matches.tsx';
import { canEdit } from '../editor/value-editor.tsx';
import { CorrectionDialog } from './correction-dialog.tsx';
import type { Corrections } from './corrections.ts';
import { useApprovalStrings } from './strings.ts';

interface PendingChangeProps {
  change: Change;
  byMatch: boolean;
  isAlone: boolean;
  corrections: Corrections;
}

/** A change as it would be sent now, with the reviewer's corrections in it. */
export function PendingChange({ change, byMatch, isAlone, corrections }: PendingChangeProps): ReactNode {
  const t = useApprovalStrings();
  const { plan } = change;
  const [editing, edit] = useState<string>();
  const [isDropping, setDropping] = useState(false);
  const written = 'fields' in plan.operation && !plan.unread && !byMatch ? Object.keys(plan.operation.fields) : [];
  const correctable = written.filter((name) => canEdit(shownField(plan, name), plan.after[name]));
  useShortcuts({ e: isAlone && (() => edit(correctable[0])) });

  const matches = Object.keys(byMatch ? (plan.spans ?? {}) : {}).map((name) => ({ name, ...matchesOf(plan, name) }));
  const matchCount = matches.reduce((count, { all }) => count + all.length, 0);
  const skipSpans =
    corrections.unsaved(change)?.skipSpans ?? Object.fromEntries(matches.map(({ name, skipped }) => [name, skipped]));
  function choiceFor(name: string): MatchChoice {
    const skipped = skipSpans[name] ?? [];
    return {
      all: matches.find((match) => match.name === name)?.all,
      skipped,
      onToggle(index) {
        const toggled = skipped.includes(index) ? skipped.filter((other) => other !== index) : [...skipped, index];
        const next = { ...skipSpans, [name]: toggled };
        if (Object.values(next).flat().length === matchCount) notifyDone(t('leaveOutLast'));
        else corrections.save(change, { skipSpans: next });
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
        onClick={() => edit(name)}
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
        plan={plan}
        byMatch={byMatch}
        choiceFor={matchCount > 1 ? choiceFor : undefined}
        actionsFor={correctButton}
      />
      {plan.uncorrected && !byMatch && (
        <Anchor component="button" size="xs" me="auto" onClick={() => setDropping(true)}>
          {t('dropCorrection')}
        </Anchor>
      )}
      {isDropping && (
        <Confirm
          opened
          danger
          title={t('dropTitle')}
          confirmLabel={t('dropCorrection')}
          loading={corrections.isSaving}
          onConfirm={() => corrections.save(change, undefined, () => setDropping(false))}
          onClose={() => setDropping(false)}
        >
          {t('dropAdvice')}
        </Confirm>
      )}
      {editing && (
        <CorrectionDialog change={change} name={editing} corrections={corrections} onClose={() => edit(undefined)} />
      )}
    </>
  );
}
