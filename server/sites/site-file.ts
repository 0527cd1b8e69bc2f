import { z } from 'zod';
import { displayName } from '../common/validate.ts';

const port = z.coerce.number().int().min(1).max(65_535);
const text = z.string().trim().min(1);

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

const siteAddress = text
  .transform((typed) => (/^[a-z][a-z\d+.-]*:\/\//i.test(typed) ? typed : `https://${typed}`))
  .pipe(z.url({ protocol: /^https?$/, error: 'must be a web address, such as https://example.com' }))
  .refine((address) => !URL.parse(address)?.username, 'must not hold a user name or password');

const common = {
  name: displayName,
  url: siteAddress,
  /** Lets credentials travel unencrypted to another machine. */
  allowPlainHttp: z.boolean().optional(),
  database: databaseSettings.optional(),
};

const wordpressFile = z.strictObject({ ...common, kind: z.literal('wordpress'), user: text, password: text });

const wizzoFile = z
  .strictObject({
    ...common,
    kind: z.literal('wizzo'),
    token: text.optional(),
    admin: z
      .strictObject({
        id: z.coerce.number().int().positive(),
        path: text.default('/admin/'),
        /** Reach the admin panel through the database's SSH connection. */
        throughSsh: z.boolean().optional(),
      })
      .optional(),
  })
  .refine((file) => file.token ?? (file.admin && file.database), 'needs "token", or both "admin" and "database"');

export const siteFile = z.discriminatedUnion('kind', [wordpressFile, wizzoFile]);

export type SiteFile = z.output<typeof siteFile>;
export type SiteFileInput = z.input<typeof siteFile>;
export type WordPressFile = z.output<typeof wordpressFile>;
export type WizzoFile = z.output<typeof wizzoFile>;
export type DatabaseSettings = z.output<typeof databaseSettings>;
export type SshSettings = z.output<typeof sshSettings>;
