import type { FileView } from '../../server/media/imports/progress.ts';
import { useLanguage } from '../i18n/language.ts';
import { problemText } from '../i18n/problem-text.ts';
import { useImportStrings } from './strings.ts';

interface FileWords {
  status: string;
  /** Why the file is not simply uploaded. */
  reason: string;
  adjustments: string;
}

/** What the list and the report say of a file. */
export function useFileWords(): (file: FileView) => FileWords {
  const t = useImportStrings();
  const language = useLanguage();
  return ({ status, sameAs, sheetRow, problem, adjustments }) => {
    const onSite = sheetRow ? 'onSiteWithCaption' : 'onSite';
    const repeats = status === 'duplicate' ? t(sameAs ? 'sameAs' : onSite, { name: sameAs }) : '';
    return {
      status: t(status === 'duplicate' && sameAs ? 'repeat' : `status.${status}`),
      reason: problem ? problemText(problem, language).text : repeats,
      adjustments: adjustments.map((each) => t(`adjustment.${each}`)).join(', '),
    };
  };
}
