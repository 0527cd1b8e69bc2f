import { ColorSwatch, Text } from '@mantine/core';
import IconArrowRight from '@tabler/icons-react/icons/IconArrowRight';
import { type ReactNode, useMemo } from 'react';
import type { Json } from '../../server/common/json.ts';
import { splitTime } from '../../server/sites/contract/typed-time.ts';
import { isEmpty, sameValue } from '../../server/sites/contract/values.ts';
import type { ShownField } from '../../server/writes/model/change.ts';
import { useFormats } from '../i18n/format.ts';
import type { Fate } from './compare-lines.ts';
import { FieldFrame, type FrameProps } from './field-frame.tsx';
import { Picture, PicturesOf } from './picture.tsx';
import { Revealed } from './pieces.tsx';
import { useDiffStrings } from './strings.ts';
import { TextDiff } from './text-diff.tsx';
import { asList, asText, readable, textsOf } from './values.ts';
import classes from './diff.module.css';

interface ValueProps {
  siteId: number;
  field: ShownField;
  value: Json | undefined;
  fate: Fate;
  /** The two sides of a date are in different time zones. */
  namesZone: boolean;
}

/** WordPress writes "no picture" and "no parent" as 0. */
export function isUnset({ type }: ShownField, value: Json | undefined): boolean {
  return isEmpty(value) || ((type === 'file' || type === 'reference') && sameValue(value, 0));
}

function Value({ siteId, field, value, fate, namesZone }: ValueProps): ReactNode {
  const t = useDiffStrings();
  const formats = useFormats();
  const text = asText(value);
  const name = field.names && Object.hasOwn(field.names, text) ? field.names[text] : undefined;
  const isFile = field.type === 'file' || field.type === 'gallery';
  if (name === undefined && isUnset(field, value)) {
    return (
      <Text span inherit c="dimmed">
        {t('none')}
      </Text>
    );
  }
  if (isFile && (typeof value === 'number' || typeof value === 'string')) {
    return <Picture siteId={siteId} id={value} name={name} fate={fate} />;
  }

  let shown = name ?? (field.type === 'reference' || field.names ? t('unnamed', { id: text }) : text);
  if (field.type === 'boolean' && /^(true|1)$/.test(text)) shown = t('yes');
  if (field.type === 'boolean' && /^(false|0)$/.test(text)) shown = t('no');
  if (field.type === 'date')
    shown = [formats.siteDate(text), namesZone && splitTime(text).offset].filter(Boolean).join(' ');
  const Mark = ({ same: 'span', removed: 'del', added: 'ins' } as const)[fate];
  return (
    <Mark className={`${classes.value} ${classes[fate] ?? ''}`}>
      {field.type === 'color' && /^#[\da-f]{3,8}$/i.test(text) && <ColorSwatch color={text} size={14} />}
      <bdi>
        <Revealed text={shown} />
      </bdi>
    </Mark>
  );
}

export interface FieldDiffProps extends Omit<FrameProps, 'label'> {
  siteId: number;
  field: ShownField;
  /** Left out where there is no such side, as before an insert. */
  before?: Json;
  after?: Json;
}

function Values({ siteId, field, before, after }: FieldDiffProps): ReactNode {
  const zones = new Set([before, after].flatMap((side) => splitTime(asText(side)).offset ?? []));
  const draw = (value: Json | undefined, fate: Fate, key?: number): ReactNode => (
    <Value key={key} siteId={siteId} field={field} value={value} fate={fate} namesZone={zones.size > 1} />
  );
  const side = (own: Json | undefined, other: Json | undefined, fate: Fate): ReactNode => {
    const others = new Set(asList(other).map(asText));
    const items = asList(own);
    if (items.length === 0) return draw(null, fate);
    return items.map((item, index) => draw(item, others.has(asText(item)) ? 'same' : fate, index));
  };
  if (sameValue(before, after, field)) return side(after, after, 'same');
  const hadValue = before !== undefined && (!isUnset(field, before) || field.names?.[asText(before)] !== undefined);
  return (
    <>
      {hadValue && side(before, after, 'removed')}
      {hadValue && after !== undefined && <IconArrowRight size={16} className="mirrored" aria-hidden />}
      {after !== undefined && side(after, before, 'added')}
    </>
  );
}

/** One field's before and after, drawn to suit its type. */
export function FieldDiff(props: FieldDiffProps): ReactNode {
  const { field, before, after, actions, note } = props;
  const frame = { label: field.label, actions, note };
  const texts = useMemo(() => readable(textsOf(field, before, after)), [field, before, after]);
  const isText = ['text', 'html', 'json', 'widget'].includes(field.type) && !field.multiple;
  if (isText && !(isEmpty(before) && isEmpty(after)))
    return (
      <PicturesOf value={props.siteId}>
        <TextDiff {...frame} texts={texts} />
      </PicturesOf>
    );
  return (
    <FieldFrame {...frame}>
      <div className={classes.values}>
        <Values {...props} />
      </div>
    </FieldFrame>
  );
}
