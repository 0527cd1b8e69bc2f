import { Button, Group, Text } from '@mantine/core';
import IconCheck from '@tabler/icons-react/icons/IconCheck';
import { type ReactNode, useState } from 'react';
import { asText, type Json, parseJson } from '../../../server/common/json.ts';
import type { Choice, Passage } from '../../../server/text/merging/passages.ts';
import type { Change, ShownField } from '../../../server/writes/model/change.ts';
import { shownField } from '../../changes/shown-field.ts';
import { FieldDiff } from '../../diff/field-diff.tsx';
import { EditDialog } from '../../editor/edit-dialog.tsx';
import { useUnsavedEdit } from '../../editor/unsaved-edits.ts';
import { UnsavedNotice } from '../../editor/unsaved-notice.tsx';
import { canEdit } from '../../editor/value-editor.tsx';
import classes from '../approvals.module.css';
import { useConflictStrings } from './strings.ts';

/** A text that stands in data is drawn as the text that it is. */
function fieldOf(field: ShownField, { kind, base, ours, theirs }: Passage): ShownField {
  const isInData = field.type === 'json' || field.type === 'widget';
  if (kind !== 'text' || !isInData) return field;
  return { label: field.label, role: 'document', type: /<\/[a-z]/i.test(base + ours + theirs) ? 'html' : 'text' };
}

function valueOf({ kind }: Passage, text: string): Json {
  if (kind === 'text') return text;
  return (kind === 'value' ? parseJson(text) : parseJson(`[${text}]`)) ?? (text === 'null' ? null : text);
}

interface PassageChoiceProps {
  change: Change;
  name: string;
  passage: Passage;
  place: { number: number; total: number };
  isSaving: boolean;
  onChoose: (choice: Choice, onStored?: () => void) => void;
}

/** One passage that both sides changed: what each made of it, and what will stand there. */
export function PassageChoice({ change, name, passage, place, isSaving, onChoose }: PassageChoiceProps): ReactNode {
  const t = useConflictStrings();
  const [isWriting, setWriting] = useState(false);
  const { choice, kind } = passage;
  const editPlace = { change: change.id, name, passage: passage.id };
  const unsaved = useUnsavedEdit(editPlace);
  const field = fieldOf(shownField(change.plan, name), passage);
  const result = typeof choice === 'string' ? passage[choice] : choice?.text;
  const draft = valueOf(passage, result ?? passage.ours);
  const title = t('passage', { label: field.label, ...place });
  const whose = change.undoes ? 'undo' : 'agent';

  const draw = (label: string, from: string, to: string): ReactNode => (
    <FieldDiff
      siteId={change.siteId}
      field={{ ...field, label }}
      before={valueOf(passage, from)}
      after={valueOf(passage, to)}
    />
  );
  const option = (label: string, isChosen: boolean, onClick: () => void): ReactNode => (
    <Button
      size="xs"
      variant={isChosen ? 'filled' : 'default'}
      aria-pressed={isChosen}
      leftSection={isChosen && <IconCheck size={14} />}
      onClick={onClick}
    >
      {label}
    </Button>
  );
  return (
    <fieldset className={classes.passage} aria-label={title} data-open={!choice || undefined}>
      <Text size="sm">
        <Text span inherit fw={650}>
          {title}
        </Text>{' '}
        · {t(passage.combined !== undefined ? 'combines' : kind === 'text' ? 'clashes' : 'clashesWhole')}
      </Text>
      <div className={classes.sides}>
        {draw(t('theirs'), passage.base, passage.theirs)}
        {draw(t(`ours.${whose}`), passage.base, passage.ours)}
      </div>
      <Group gap={6}>
        {option(t('takeTheirs'), choice === 'theirs', () => onChoose('theirs'))}
        {option(t(`takeOurs.${whose}`), choice === 'ours', () => onChoose('ours'))}
        {passage.combined !== undefined && option(t('takeBoth'), choice === 'combined', () => onChoose('combined'))}
        {kind !== 'data' &&
          canEdit(field, draft) &&
          option(t('writeOwn'), typeof choice === 'object', () => setWriting(true))}
      </Group>
      {unsaved && <UnsavedNotice onContinue={() => setWriting(true)} />}
      {result !== undefined && draw(t('result'), passage.theirs, result)}
      {isWriting && (
        <EditDialog
          title={title}
          field={field}
          base={valueOf(passage, passage.theirs)}
          initial={draft}
          place={editPlace}
          saving={isSaving}
          onSave={({ typed }) =>
            onChoose({ text: kind === 'text' ? asText(typed) : JSON.stringify(typed) }, () => setWriting(false))
          }
          onClose={() => setWriting(false)}
        />
      )}
    </fieldset>
  );
}
