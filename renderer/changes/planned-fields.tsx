import { Anchor, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { Json } from '../../server/common/json.ts';
import { sameValue } from '../../server/sites/contract/values.ts';
import type { PlannedChange } from '../../server/writes/model/change.ts';
import { isPlaceholder } from '../../server/writes/model/placeholders.ts';
import { FieldDiff } from '../diff/field-diff.tsx';
import { type MatchChoice, Matches } from '../diff/matches.tsx';
import { Picture, StagedPicture } from '../diff/picture.tsx';
import { useDiffStrings } from '../diff/strings.ts';
import { isUnset } from '../diff/values.ts';
import { useFormats } from '../i18n/format.ts';
import { labelled, labelOfKey } from '../i18n/labels.ts';
import { useCaptionFacts } from '../library/caption.ts';
import { SearchResults } from './search-result.tsx';
import { shownField } from './shown-field.ts';

interface PlannedFieldsProps {
  siteId: number;
  plan: PlannedChange;
  /** Shows a text's replacements one by one, rather than the whole text. */
  byMatch?: boolean;
  /** Fields of a new record that nobody asked for. */
  setBySite?: string[];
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
          {sentence(t('callsTool', { tool: labelOfKey(operation.tool) }))}
          {Object.entries(operation.arguments).map(([name, value]) => added(labelOfKey(name), value))}
        </>
      );
    default:
      return null;
  }
}

export function PlannedFields(props: PlannedFieldsProps): ReactNode {
  const { siteId, plan, byMatch, setBySite = [], choiceFor, actionsFor } = props;
  const formats = useFormats();
  const t = useDiffStrings();
  const [showsOthers, setShowsOthers] = useState(false);
  const { kind } = plan.operation;
  const isNew = kind === 'insert' || ('id' in plan.operation && isPlaceholder(plan.operation.id));
  const before = { ...plan.lossyBefore, ...plan.before };
  const values = { ...before, ...plan.after };
  const isBlank = (name: string): boolean => isUnset(shownField(plan, name), values[name]);
  const isWritten = (name: string): boolean =>
    name in plan.after &&
    !setBySite.includes(name) &&
    !(name in plan.before && sameValue(before[name], values[name], plan.shown[name]));
  const {
    changed = [],
    blank = [],
    others = [],
  } = Object.groupBy(Object.keys({ ...plan.after, ...before }), (name) => {
    if (kind === 'insert' && isWritten(name) && isBlank(name)) return 'blank';
    if (isWritten(name)) return 'changed';
    if (isBlank(name)) return 'unset';
    return kind === 'delete' && plan.shown[name]?.type !== 'boolean' ? 'changed' : 'others';
  });

  function draw(name: string): ReactNode {
    const field = shownField(plan, name);
    const choice = choiceFor?.(name);
    const spans = choice?.all ?? plan.spans?.[name] ?? [];
    const isExact = isNew || name in plan.before;
    const whole = (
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
    if (!byMatch || spans.length === 0) return whole;
    const holds = field.role ?? (field.type === 'html' ? 'document' : undefined);
    const source = typeof before[name] === 'string' ? before[name] : JSON.stringify(before[name]);
    const matches = { before: source, spans, holds, whole, choice };
    return <Matches key={name} label={field.label} {...matches} />;
  }

  return (
    <>
      <Deed {...props} />
      {changed.map(draw)}
      <SearchResults plan={plan} />
      {blank.length > 0 && (
        <Text size="xs" c="dimmed">
          {t('leftEmpty', { fields: formats.list(blank.map((name) => shownField(plan, name).label)) })}
        </Text>
      )}
      {showsOthers
        ? others.map(draw)
        : others.length > 0 && (
            <Anchor component="button" size="xs" me="auto" onClick={() => setShowsOthers(true)}>
              {t(kind === 'insert' ? 'ownFields' : 'otherFields', { count: others.length })}
            </Anchor>
          )}
    </>
  );
}
