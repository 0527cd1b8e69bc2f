import { z } from 'zod';
import { unwrapped } from '../common/pasted.ts';
import { displayName } from '../common/validate.ts';
import { readAddress } from './address.ts';
import { homeAddress } from './wordpress/home-address.ts';

const port = z.coerce.number('must be a number from 1 to 65535').int().min(1).max(65_535);
const text = z.string().overwrite(unwrapped).min(1, { error: 'is empty', abort: true });

/** It travels in a header, and is often copied out of one. */
const token = text
  .overwrite((typed) => typed.replace(/^Bearer\s+/i, ''))
  .regex(/^[!-~]+$/, 'has a space or a character that no token has, so copy it again');

const sshSettings = z.strictObject({
  host: text,
  port: port.default(22),
  user: text,
  password: z.string().optional(),
  keyFile: text.optional(),
  passphrase: z.string().optional(),
  /** Log in through the SSH agent. */
  agent: z.boolean().optional(),
  /** The pinned fingerprint. Without it the connection is refused, with the fingerprint to accept. */
  hostKey: text.optional(),
});

const databaseSettings = z.strictObject({
  host: text.default('127.0.0.1'),
  port: port.default(3306),
  user: text,
  password: z.string().default(''),
  name: text,
  /** Always verified: against the system's authorities, or against `caFile`. */
  tls: z.union([z.boolean(), z.strictObject({ caFile: text })]).optional(),
  ssh: sshSettings.optional(),
  /** Found from the table names when left out. */
  prefix: z.string().optional(),
});

/** Only the site's place is kept. The address is stored and shown in clear, and one from a client may end in `?key=TOKEN`. */
const siteAddress = text.transform((typed, context) => {
  try {
    const [{ origin, pathname }] = readAddress(typed) as [URL];
    return origin + pathname.replace(/(\/system\/mcp)?\/?$/, '');
  } catch {
    context.addIssue('must be a web address, such as https://example.com, with no user name or password in it');
    return z.NEVER;
  }
});

const common = {
  name: displayName,
  url: siteAddress,
  /** Lets credentials travel unencrypted to another machine. */
  allowPlainHttp: z.boolean().optional(),
  database: databaseSettings.optional(),
};

const wordpressFile = z.strictObject({
  ...common,
  kind: z.literal('wordpress'),
  url: siteAddress.transform(homeAddress),
  user: text,
  password: text,
});

const wizzoFile = z
  .strictObject({
    ...common,
    kind: z.literal('wizzo'),
    token: token.optional(),
    admin: z
      .strictObject({
        id: z.coerce.number("must be the admin's number").int().positive(),
        path: text
          .refine((path) => !path.includes('://'), "is only what follows the site's address, such as /admin/")
          .default('/admin/'),
        /** Reach the admin panel through the database's SSH connection. */
        throughSsh: z.boolean().optional(),
      })
      .optional(),
  })
  .refine((file) => file.token ?? (file.admin && file.database), 'It needs "token", or both "admin" and "database"');

export const siteFile = z.discriminatedUnion('kind', [wordpressFile, wizzoFile], {
  error: ({ code }) => (code === 'invalid_union' ? 'must be "wordpress" or "wizzo", in small letters' : undefined),
});

export type SiteFile = z.output<typeof siteFile>;
export type SiteFileInput = z.input<typeof siteFile>;
export type WordPressFile = z.output<typeof wordpressFile>;
export type WizzoFile = z.output<typeof wizzoFile>;
export type DatabaseSettings = z.output<typeof databaseSettings>;
export type SshSettings = z.output<typeof sshSettings>;
