import { Text } from '@mantine/core';
import { decodeHTML } from 'entities/decode';
import type { ReactNode } from 'react';
import { asText } from '../../server/common/json.ts';
import { shorten } from '../../server/common/text.ts';
import type { SearchResult } from '../../server/sites/contract/operation.ts';
import type { Fields } from '../../server/sites/contract/panel.ts';
import type { PlannedChange } from '../../server/writes/model/change.ts';
import { FieldFrame } from '../diff/field-frame.tsx';
import { withLetters } from '../diff/values.ts';
import { directionOfText } from '../i18n/direction.ts';
import { defineStrings } from '../i18n/strings.ts';
import classes from './search-result.module.css';

const TITLE_LENGTH = 60;
const DESCRIPTION_LENGTH = 155;

const useStrings = defineStrings(
  'searchResult',
  {
    label: 'Roughly as a search engine shows it',
    before: 'Before',
    after: 'After',
    noDescription: 'No description: the search engine picks words from the page.',
  },
  {
    label: 'כך בערך זה ייראה במנוע חיפוש',
    before: 'לפני',
    after: 'אחרי',
    noDescription: 'אין תיאור: מנוע החיפוש יבחר מילים מתוך העמוד.',
  },
);

function Result({
  of,
  values,
  link,
  side,
}: {
  of: SearchResult;
  values: Fields;
  link?: string;
  side?: string;
}): ReactNode {
  const t = useStrings();
  const variables = new Map(
    Object.entries({ sep: '-', page: '', term: of.variables.title, term_title: of.variables.title, ...of.variables }),
  );
  const filled = ({ field, value }: SearchResult['title'], pattern = ''): string =>
    decodeHTML(asText(values[field] ?? value) || pattern)
      .replaceAll(/(%%?)([a-z_]+)\1/g, (whole, _marks, name: string) => variables.get(name) ?? whole)
      .replaceAll(/\s+/g, ' ');
  const [title, description] = [filled(of.title, '%title% %sep% %sitename%'), filled(of.description)];
  const { host = '', pathname = '' } = URL.parse(link ?? '') ?? {};
  return (
    <div className={classes.result}>
      {side && <div className={classes.side}>{side}</div>}
      <div dir={directionOfText(title)}>
        <div className={classes.address}>
          <bdi dir="ltr">{[host, ...withLetters(pathname).split('/')].filter(Boolean).join(' › ')}</bdi>
        </div>
        <div className={classes.title}>{shorten(title, TITLE_LENGTH)}</div>
        {description && <div className={classes.description}>{shorten(description, DESCRIPTION_LENGTH)}</div>}
      </div>
      {!description && (
        <Text size="xs" c="dimmed">
          {t('noDescription')}
        </Text>
      )}
    </div>
  );
}

/** Drawn from the plan's values, so that it follows a reviewer's correction. */
export function SearchResults({ plan }: { plan: PlannedChange }): ReactNode {
  const t = useStrings();
  const { searchResult, link, after, before, lossyBefore } = plan;
  if (!searchResult) return null;
  const old = { ...lossyBefore, ...before };
  const written = [searchResult.title.field, searchResult.description.field].filter((name) => name in after);
  const hasBefore = written.every((name) => name in old) && written.length > 0;
  return (
    <FieldFrame label={t('label')}>
      <div className={classes.results}>
        {hasBefore && <Result of={searchResult} values={old} link={link} side={t('before')} />}
        <Result of={searchResult} values={after} link={link} side={hasBefore ? t('after') : undefined} />
      </div>
    </FieldFrame>
  );
}
