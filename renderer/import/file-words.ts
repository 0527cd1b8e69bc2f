import type { FileView } from '../../server/media/imports/progress.ts';
import { useLanguage } from '../i18n/language.ts';
import { problemText } from '../i18n/problem-text.ts';
import { useFileStrings } from './file-strings.ts';

interface FileWords {
  status: string;
  /** Why the file is not simply uploaded. */
  reason: string;
  adjustments: string;
}

/** What the list and the report say of a file. */
export function useFileWords(isUndone = false): (file: FileView) => FileWords {
  const t = useFileStrings();
  const language = useLanguage();
  const standingOf = ({ status, sameAs, problem, undo }: FileView): string => {
    if (undo === 'undone') return t('status.removed');
    if (isUndone && status === 'imported') return t('status.stayed');
    if (problem?.code === 'left_out' || problem?.code === 'looks_damaged') return t(`status.${problem.code}`);
    return t(status === 'duplicate' && sameAs ? 'repeat' : `status.${status}`);
  };
  return (file) => {
    const { status, sameAs, awaitsConfirming, problem, adjustments } = file;
    const onSite = awaitsConfirming ? 'onSiteWithCaption' : 'onSite';
    const repeats = status === 'duplicate' ? t(sameAs ? 'sameAs' : onSite, { name: sameAs }) : '';
    return {
      status: standingOf(file),
      reason: problem ? problemText(problem, language).text : repeats,
      adjustments: adjustments.map((each) => t(`adjustment.${each}`)).join(', '),
    };
  };
}
