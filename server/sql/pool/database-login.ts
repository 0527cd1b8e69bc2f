import type { Duplex } from 'node:stream';
import type { ConnectionOptions, SslOptions } from 'mysql2';
import { trustedAuthorities } from '../../common/network/authorities.ts';
import { Problem, SiteUnavailable } from '../../common/problem.ts';
import { isThisMachine } from '../../common/network/this-machine.ts';
import { loginFailure, unreachable, type DriverError } from '../failures.ts';
import { readCredentialFile } from '../local-file.ts';
import type { DatabaseSettings } from '../settings.ts';
import type { Tunnel } from '../ssh/tunnel.ts';
import { dial } from './dial.ts';
import { Link } from './link.ts';

function staysPrivate({ host, ssh }: DatabaseSettings): boolean {
  return ssh !== undefined || isThisMachine(host);
}

/** A direct connection to another machine is encrypted unless the settings say `tls: false`. */
export function usesTls(settings: DatabaseSettings): boolean {
  return settings.tls === undefined ? !staysPrivate(settings) : settings.tls !== false;
}

export function crossesNetworkInClear(settings: DatabaseSettings): boolean {
  return !staysPrivate(settings) && !usesTls(settings);
}

async function authorities({ tls }: DatabaseSettings): Promise<string[]> {
  if (typeof tls !== 'object') return trustedAuthorities();
  const text = await readCredentialFile(tls.caFile, 'ca_file_unreadable');
  const certificates = text.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g);
  if (certificates) return certificates.map((certificate) => certificate.replace(/\s*[\r\n]\s*/g, '\n'));
  throw new SiteUnavailable(
    'ca_file_invalid',
    `The file ${tls.caFile} holds no certificate in PEM form. Choose the CA file, often ca.pem, as your host provided it.`,
    { path: tls.caFile },
  );
}

/** Gives a function that logs in, with the session speaking UTF-8 whatever the server's defaults are. */
export function databaseLogin(
  settings: DatabaseSettings,
  tunnel: Tunnel | undefined,
): (options?: ConnectionOptions) => Promise<Link> {
  const { host, port, user, password, name } = settings;
  let ssl: SslOptions | undefined;

  async function openStream(): Promise<Duplex> {
    const stream = await (tunnel ? tunnel.openStream(host, port) : dial(host, port));
    // For an IP address mysql2 gives TLS no name to verify, and Node then takes this field, or else "localhost".
    return Object.assign(stream, { _host: host });
  }

  return async (options) => {
    try {
      if (usesTls(settings))
        ssl ??= { ca: await authorities(settings), rejectUnauthorized: true, verifyIdentity: true };
      const link = await Link.open(openStream, {
        ...options,
        host,
        port,
        user,
        password,
        database: name,
        ssl,
        enableCleartextPlugin: ssl !== undefined,
        // Whoever sits on an open network could hand us their own key, and so read the password.
        allowPublicKeyRetrieval: staysPrivate(settings),
      });
      await link.run('SET NAMES utf8mb4, autocommit = 1').catch((error: unknown) => {
        link.destroy();
        throw error;
      });
      return link;
    } catch (error) {
      // The user may mend the CA file before the next try.
      ssl = undefined;
      if (!(error instanceof Problem)) throw loginFailure(error as DriverError, settings);
      throw error.code === 'ssh_target_unreachable' ? unreachable(settings) : error;
    }
  };
}
