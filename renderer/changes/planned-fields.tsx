import { Anchor, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { Json } from '../../server/common/json.ts';
import type { PlannedChange } from '../../server/writes/model/change.ts';
import { FieldDiff } from '../diff/field-diff.tsx';
import { type MatchChoice, Matches } from '../diff/matches.tsx';
import { Picture, StagedPicture } from '../diff/picture.tsx';
import { useDiffStrings } from '../diff/strings.ts';
import { asText, isSame } from '../diff/values.ts';
import { labelled } from '../i18n/labels.ts';
import { useCaptionFacts } from '../library/caption.ts';
import { shownField } from './shown-field.ts';

interface PlannedFieldsProps {
  siteId: number;
  plan: PlannedChange;
  /** Shows a text's replacements one by one, rather than the whole text. */
  byMatch?: boolean;
  choiceFor?: (field: string) => MatchChoice;
  actionsFor?: (field: string) => ReactNode;
}

/** What the fields alone do not tell. */
function Deed({ siteId, plan: { operation, title } }: PlannedFieldsProps): ReactNode {
  const t = useDiffStrings();
  const caption = useCaptionFacts(operation.kind === 'upload' ? operation.caption : {});
  const added = (label: string, value: Json | undefined): ReactNode => (
    <FieldDiff key={label} siteId={siteId} field={{ label, type: 'text' }} after={value} />
  );
  const sentence = (text: string, color?: string): ReactNode => (
    <Text size="sm" fw={600} c={color}>
      {text}
    </Text>
  );
  switch (operation.kind) {
    case 'action':
      return sentence(t('pressesButton', { action: labelled(operation.action) }));
    case 'delete':
      return sentence(t('deletesRecord'), 'var(--mantine-color-error)');
    case 'remove_file':
      return (
        <>
          {sentence(t('deletesFile'), 'var(--mantine-color-error)')}
          <Picture siteId={siteId} id={operation.id} name={title} fate="removed" />
        </>
      );
    case 'upload':
      return (
        <>
          {sentence(t('uploadsFile'))}
          <StagedPicture file={operation.file} />
          {caption.map(([label, text]) => text && added(label, text))}
        </>
      );
    case 'call':
      return (
        <>
          {sentence(t('callsTool', { tool: operation.tool }))}
          {Object.entries(operation.arguments).map(([name, value]) => added(name, value))}
        </>
      );
    default:
      return null;
  }
}

export function PlannedFields(props: PlannedFieldsProps): ReactNode {
  const { siteId, plan, byMatch, choiceFor, actionsFor } = props;
  const t = useDiffStrings();
  const [showsOthers, setShowsOthers] = useState(false);
  const { kind } = plan.operation;
  const before = { ...plan.lossyBefore, ...plan.before };
  const filled = Object.keys(before).filter((name) => !['', '[]'].includes(asText(before[name])));
  const changed =
    kind === 'delete'
      ? filled
      : Object.keys(plan.after).filter((name) => !(name in plan.before && isSame(before[name], plan.after[name])));
  const others = [...new Set([...Object.keys(plan.after), ...filled])].filter((name) => !changed.includes(name));

  function draw(name: string): ReactNode {
    const field = shownField(plan, name);
    const spans = plan.spans?.[name];
    if (byMatch && spans) {
      return (
        <Matches
          key={name}
          label={field.label}
          before={asText(before[name])}
          spans={spans}
          choice={choiceFor?.(name)}
        />
      );
    }
    const isExact = kind === 'insert' || name in plan.before;
    return (
      <FieldDiff
        key={name}
        siteId={siteId}
        field={field}
        before={before[name]}
        after={kind === 'delete' ? undefined : name in plan.after ? plan.after[name] : before[name]}
        note={isExact ? undefined : t(name in before ? 'lossy' : 'unreadable')}
        actions={name in plan.after && actionsFor?.(name)}
      />
    );
  }

  return (
    <>
      <Deed {...props} />
      {changed.map(draw)}
      {showsOthers
        ? others.map(draw)
        : others.length > 0 && (
            <Anchor component="button" size="xs" me="auto" onClick={() => setShowsOthers(true)}>
              {t('otherFields', { count: others.length })}
            </Anchor>
          )}
    </>
  );
}
