import type { RecordId } from '../../sites/contract/panel.ts';

export const CHECKS = [
  'broken_links',
  'missing_alt',
  'missing_picture',
  'missing_excerpt',
  'missing_seo',
  'duplicate_titles',
  'unused_files',
] as const;

export type CheckName = (typeof CHECKS)[number];

/** Without `panel`, it is of a file. */
export type Finding = { panel?: string; id: RecordId; title: string; field?: string; address?: string };

/** Why a check could not be made, or a part of it. */
export const OBSTACLES = {
  not_read: 'Paneldesk has not read this site yet. Try again once the site can be reached.',
  no_such_field: 'No panel shows this connection such a field.',
  no_exact_reading: "This connection cannot read whole records, only their tables' cells.",
  no_library: 'This connection cannot see the files.',
  not_whole: 'This needs the whole site, and Paneldesk is still reading it. Try again in a few minutes.',
  part_unread: 'A panel or some of its records could not be read, and may use any file.',
  needs_site: 'The site has to be asked, and cannot be reached.',
  no_not_found: 'The site does not tell a visitor which pages exist: it is closed, or answers alike to any address.',
} as const;

export type Obstacle = keyof typeof OBSTACLES;

export interface CheckResult {
  findings: Finding[];
  /** The check was not made, so that no findings means nothing. */
  obstacle?: Obstacle;
  /** The panels that it was made in, where that is not all of them. */
  panels?: string[];
  /** How many links or records could not be judged. */
  unchecked?: number;
  /** Some of those only await their turn. */
  isUnfinished?: boolean;
}

export function notMade(obstacle: Obstacle): CheckResult {
  return { findings: [], obstacle };
}
