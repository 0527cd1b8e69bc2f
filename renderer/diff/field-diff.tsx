import { ColorSwatch, Text } from '@mantine/core';
import IconArrowRight from '@tabler/icons-react/icons/IconArrowRight';
import type { ReactNode } from 'react';
import type { Json } from '../../server/common/json.ts';
import type { ShownField } from '../../server/writes/model/change.ts';
import type { Fate } from './compare-lines.ts';
import { FieldFrame, type FrameProps } from './field-frame.tsx';
import { Picture } from './picture.tsx';
import { Revealed } from './pieces.tsx';
import { useDiffStrings } from './strings.ts';
import { TextDiff } from './text-diff.tsx';
import { asList, asText, isSame, readable, textsOf } from './values.ts';
import classes from './diff.module.css';

interface ValueProps {
  siteId: number;
  field: ShownField;
  value: Json | undefined;
  fate: Fate;
}

function Value({ siteId, field, value, fate }: ValueProps): ReactNode {
  const t = useDiffStrings();
  const text = asText(value);
  const name = field.names && Object.hasOwn(field.names, text) ? field.names[text] : undefined;
  const isFile = field.type === 'file' || field.type === 'gallery';
  if (text === '' || (isFile && text === '0')) {
    return (
      <Text span inherit c="dimmed">
        {t('empty')}
      </Text>
    );
  }
  if (isFile && (typeof value === 'number' || typeof value === 'string')) {
    return <Picture siteId={siteId} id={value} name={name} fate={fate} />;
  }

  let shown = name ?? text;
  if (field.type === 'boolean' && /^(true|1)$/.test(text)) shown = t('yes');
  if (field.type === 'boolean' && /^(false|0)$/.test(text)) shown = t('no');
  // Not through Date: the value is in the site's time zone, which need not be this machine's.
  if (field.type === 'date') shown = text.replace(/(?<=\d)T(?=\d)/, ' ');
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
  const draw = (value: Json | undefined, fate: Fate, key?: number): ReactNode => (
    <Value key={key} siteId={siteId} field={field} value={value} fate={fate} />
  );
  const side = (own: Json | undefined, other: Json | undefined, fate: Fate): ReactNode => {
    const others = new Set(asList(other).map(asText));
    const items = asList(own);
    if (items.length === 0) return draw(null, fate);
    return items.map((item, index) => draw(item, others.has(asText(item)) ? 'same' : fate, index));
  };
  if (isSame(before, after)) return side(after, after, 'same');
  return (
    <>
      {before !== undefined && side(before, after, 'removed')}
      {before !== undefined && after !== undefined && <IconArrowRight size={16} className="mirrored" aria-hidden />}
      {after !== undefined && side(after, before, 'added')}
    </>
  );
}

/** One field's before and after, drawn to suit its type. */
export function FieldDiff(props: FieldDiffProps): ReactNode {
  const { field, before, after, actions, note } = props;
  const frame = { label: field.label, actions, note };
  const texts = readable(textsOf(field, before, after));
  const isText = ['text', 'html', 'json', 'widget'].includes(field.type) && !field.multiple;
  if (isText && (texts.before || texts.after)) return <TextDiff {...frame} texts={texts} />;
  return (
    <FieldFrame {...frame}>
      <div className={classes.values}>
        <Values {...props} />
      </div>
    </FieldFrame>
  );
}
