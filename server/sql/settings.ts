import { z } from 'zod';
import { pastedText } from '../common/input/validate.ts';

const port = z.coerce.number('must be a number from 1 to 65535').int().min(1).max(65_535);

const sshSettings = z.strictObject({
  host: pastedText,
  port: port.default(22),
  user: pastedText,
  password: z.string().optional(),
  keyFile: pastedText.optional(),
  passphrase: z.string().optional(),
  /** Log in through the SSH agent. */
  agent: z.boolean().optional(),
  /** The pinned fingerprint. Without it the connection is refused, with the fingerprint to accept. */
  hostKey: pastedText.optional(),
});

export const databaseSettings = z.strictObject({
  host: pastedText.default('127.0.0.1'),
  port: port.default(3306),
  user: pastedText,
  password: z.string().default(''),
  name: pastedText,
  /** Always verified: against the system's authorities, or against `caFile`. */
  tls: z.union([z.boolean(), z.strictObject({ caFile: pastedText })]).optional(),
  ssh: sshSettings.optional(),
  /** Found from the table names when left out. */
  prefix: z.string().optional(),
});

export type DatabaseSettings = z.output<typeof databaseSettings>;
export type SshSettings = z.output<typeof sshSettings>;
