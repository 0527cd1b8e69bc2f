import { z } from 'zod';
import { SHEET_PARTS } from '../../sheet/columns.ts';
import { OPTIONAL_KINDS } from './held-back.ts';

const name = z.string().trim().min(1).max(500);

export const webSize = z.enum(['off', 'oversized', 'all']);

/** What a person decides about an import. */
export const importChoices = z.object({
  webSize: webSize.default('off'),
  keepLocation: z.boolean().default(false),
  include: z.array(z.enum(OPTIONAL_KINDS)).optional(),
  sheet: z
    .object({
      path: z.string().min(1),
      /** Of a CSV, where the guess was wrong. */
      encoding: z
        .enum(['utf-8', 'utf-16le', ...[0, 1, 2, 3, 4, 5, 6, 7].map((page) => `windows-125${page}`)])
        .optional(),
      /** In place of those found by their headings. */
      columns: z.partialRecord(z.enum(SHEET_PARTS), z.number().int().min(0)).optional(),
      /** For rows that name a record but no panel or field. */
      panel: name.optional(),
      field: name.optional(),
    })
    .optional(),
  gallery: z
    .object({
      panel: name,
      field: name.optional(),
      /** The record, or else the title by which it is found or created. */
      id: z.union([z.number().int().positive(), name]).optional(),
      title: name.optional(),
      /** The other fields that the panel requires of a new record. */
      values: z.record(name, z.union([z.string(), z.number(), z.boolean()])).optional(),
      /** By default the sheet's where there is one, and otherwise capture time. */
      order: z.enum(['sheet', 'time', 'name']).optional(),
    })
    .refine(({ id, title }) => id !== undefined || title !== undefined, 'Pick a gallery, or give its title.')
    .optional(),
});

export type ImportChoices = z.output<typeof importChoices>;
