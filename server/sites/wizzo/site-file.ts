import { z } from 'zod';
import { pastedText } from '../../common/input/validate.ts';
import { commonDetails } from '../contract/driver.ts';

/** It travels in a header, and is often copied out of one. */
const token = pastedText
  .overwrite((typed) => typed.replace(/^Bearer\s+/i, ''))
  .regex(/^[!-~]+$/, 'has a space or a character that no token has, so copy it again');

export const wizzoFile = z
  .strictObject({
    ...commonDetails,
    kind: z.literal('wizzo'),
    token: token.optional(),
    admin: z
      .strictObject({
        id: z.coerce.number("must be the admin's number").int().positive(),
        path: pastedText
          .refine((path) => !path.includes('://'), "is only what follows the site's address, such as /admin/")
          .default('/admin/'),
        /** Reach the admin panel through the database's SSH connection. */
        throughSsh: z.boolean().optional(),
      })
      .optional(),
  })
  .refine((file) => file.token ?? (file.admin && file.database), 'It needs "token", or both "admin" and "database"');

export type WizzoFile = z.output<typeof wizzoFile>;
