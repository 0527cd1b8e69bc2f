import { Problem } from '../../../common/problem.ts';

/** Files that are imported only when the person says so. */
export const OPTIONAL_KINDS = ['live_clips', 'svg', 'damaged', 'unread_sheets'] as const;

export type HeldKind = (typeof OPTIONAL_KINDS)[number] | 'caption_sheet' | 'left_out';

export const HELD_BACK: Record<HeldKind, Problem> = {
  live_clips: new Problem('live_clip', 'It is the clip of a Live Photo, of which only the still is imported.'),
  svg: new Problem(
    'svg_held_back',
    'An SVG can carry scripts, which run for whoever opens it. Include it only if you trust its maker.',
  ),
  damaged: new Problem(
    'looks_damaged',
    'Part of the picture is damaged, and may be grey or shifted. Copy it again from where it came, or include it as it is.',
  ),
  unread_sheets: new Problem(
    'unread_sheet',
    'This spreadsheet cannot be read here, and may hold the captions. Save it as .xlsx or CSV and add it as the sheet, or include it to publish it.',
  ),
  caption_sheet: new Problem(
    'caption_sheet',
    'It names files of this import, so it is taken for a sheet of captions, and is not uploaded.',
  ),
  left_out: new Problem('left_out', 'You left it out.'),
};

/** Why a picture is held back that may yet be included. */
export const AWAITING_WORD: string[] = [HELD_BACK.left_out, HELD_BACK.damaged, HELD_BACK.svg].map(({ code }) => code);

export function isHeldBack(code: string | undefined): boolean {
  return Object.values(HELD_BACK).some((problem) => problem.code === code);
}
