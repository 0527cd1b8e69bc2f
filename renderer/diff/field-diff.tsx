import { ColorSwatch, Text } from '@mantine/core';
import IconArrowRight from '@tabler/icons-react/icons/IconArrowRight';
import { type ReactNode, useMemo } from 'react';
import type { Json } from '../../server/common/json.ts';
import { splitTime } from '../../server/sites/contract/typed-time.ts';
import { isEmpty, sameValue } from '../../server/sites/contract/values.ts';
import type { ShownField } from '../../server/writes/model/change.ts';
import { useFormats } from '../i18n/format.ts';
import type { Fate } from './comparing/compare-lines.ts';
import { FieldFrame, type FrameProps } from './field-frame.tsx';
import { Picture, PicturesOf } from './picture.tsx';
import { Revealed } from './pieces.tsx';
import { priceChange } from './comparing/price-change.ts';
import { useDiffStrings } from './strings.ts';
import { TextDiff } from './text-diff.tsx';
import { asList, asText, isText, isUnset, readable, textsOf } from './values.ts';
import classes from './diff.module.css';

interface ValueProps {
  siteId: number;
  field: ShownField;
  value: Json | undefined;
  fate: Fate;
  /** The two sides of a date are in different time zones. */
  namesZone: boolean;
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

/** One side of a value that is no text, with what the other side lacks marked. */
export function ValueSide({
  siteId,
  field,
  before,
  after,
  side,
}: FieldDiffProps & { side: 'before' | 'after' }): ReactNode {
  const formats = useFormats();
  const zones = new Set([before, after].flatMap((value) => splitTime(asText(value)).offset ?? []));
  const [own, other, fate] =
    side === 'before' ? ([before, after, 'removed'] as const) : ([after, before, 'added'] as const);
  const isSame = sameValue(before, after, field);
  const others = new Set(asList(other).map(asText));
  const items = asList(own);
  const share = side === 'after' ? priceChange(field, before, after) : undefined;
  const values = (items.length > 0 ? items : [null]).map((item, index) => (
    <Value
      key={index}
      siteId={siteId}
      field={field}
      value={item}
      fate={isSame || others.has(asText(item)) ? 'same' : fate}
      namesZone={zones.size > 1}
    />
  ));
  return (
    <>
      {values}
      {share !== undefined && (
        <Text component="bdi" dir="ltr" inherit fw={600}>
          {formats.change(share)}
        </Text>
      )}
    </>
  );
}

function Values(props: FieldDiffProps): ReactNode {
  const { field, before, after } = props;
  if (sameValue(before, after, field)) return <ValueSide {...props} side="after" />;
  const hadValue = before !== undefined && (!isUnset(field, before) || field.names?.[asText(before)] !== undefined);
  return (
    <>
      {hadValue && <ValueSide {...props} side="before" />}
      {hadValue && after !== undefined && <IconArrowRight size={16} className="mirrored" aria-hidden />}
      {after !== undefined && <ValueSide {...props} side="after" />}
    </>
  );
}

/** One field's before and after, drawn to suit its type. */
export function FieldDiff(props: FieldDiffProps): ReactNode {
  const { field, before, after, actions, note } = props;
  const frame = { label: field.label, actions, note };
  const texts = useMemo(() => readable(textsOf(field, before, after)), [field, before, after]);
  if (isText(field) && !(isEmpty(before) && isEmpty(after)))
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
