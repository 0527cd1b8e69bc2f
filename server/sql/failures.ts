import { Problem, SiteUnavailable } from '../common/problem.ts';
import { TIME_LIMIT_MS } from './limits.ts';
import type { DatabaseSettings } from './settings.ts';

export type DriverError = Error & { code?: string; errno?: number; fatal?: boolean; sqlMessage?: string };

const LOGIN_REFUSED = new Set([1045, 1130, 1698, 1820, 1862, 3118, 4151]);
const TOO_MANY_CONNECTIONS = new Set([1040, 1129, 1203, 1226]);
const NO_ACCESS_TO_DATABASE = 1044;
const NO_SUCH_DATABASE = 1049;
/** Shutting down, connection killed, idle for too long. */
const HUNG_UP = new Set([1053, 1927, 4031]);
const MAX_QUOTED_CHARACTERS = 500;

export function linkLost(): SiteUnavailable {
  return new SiteUnavailable(
    'database_link_lost',
    'The connection to the database broke before it answered. Paneldesk reconnects by itself: try again.',
  );
}

export function timedOut(): Problem {
  const seconds = TIME_LIMIT_MS / 1000;
  return new Problem(
    'sql_timeout',
    `The query was stopped at its time limit (${seconds} seconds at most). Narrow it with WHERE on an indexed column, or join fewer tables.`,
    { seconds },
  );
}

export function unreachable({ host, port, ssh }: DatabaseSettings): SiteUnavailable {
  return new SiteUnavailable(
    'database_unreachable',
    ssh
      ? `The SSH login works, but no database answers at ${host}:${port} from that server. Check the database's address and port as the server sees them, usually 127.0.0.1 and 3306.`
      : `No database answers at ${host}:${port}. Check the address, the port and your network. Many hosts allow the database only through SSH.`,
    { host, port },
  );
}

export function loginFailure(error: DriverError, settings: DatabaseSettings): Problem {
  const { host, user, name } = settings;
  const errno = error.errno ?? 0;
  if (LOGIN_REFUSED.has(errno))
    return new SiteUnavailable(
      'database_login_refused',
      `The database refused the user "${user}". Check the database's user name and password, and that this user may connect from here.`,
      { user },
    );
  if (errno === NO_SUCH_DATABASE || errno === NO_ACCESS_TO_DATABASE)
    return new SiteUnavailable(
      'database_missing',
      `The login works, but there is no database "${name}" that "${user}" may use. Check the database's name, including its capital letters.`,
      { name, user },
    );
  if (TOO_MANY_CONNECTIONS.has(errno))
    return new SiteUnavailable(
      'database_busy',
      'The database takes no more connections just now. Try again in a minute.',
    );
  if (error.code === 'HANDSHAKE_NO_SSL_SUPPORT')
    return new SiteUnavailable(
      'database_tls_missing',
      `The database at ${host} offers no encryption, so the login was not sent. Connect through SSH, or turn TLS off if you trust the whole network in between.`,
      { host },
    );
  if (error.code === 'HANDSHAKE_SSL_ERROR')
    return new SiteUnavailable(
      'database_tls_untrusted',
      `The certificate of the database at ${host} could not be verified (${error.message}), so the login was not sent. Choose the CA file that your host provides, or connect through SSH.`,
      { host, detail: error.message },
    );
  if (/CLEAR_PASSWORD|AUTH_SWITCH|PUBLIC_KEY_RETRIEVAL/.test(error.code ?? ''))
    return new SiteUnavailable(
      'database_login_method',
      `The database asks "${user}" to log in by a method that is unsupported, or that would expose the password on this connection. Turn TLS on, or use a database user with an ordinary password.`,
      { user },
    );
  return unreachable(settings);
}

export function statementFailure(error: DriverError): Problem {
  if (error.code === 'ER_NET_PACKET_TOO_LARGE')
    return new Problem(
      'row_too_large',
      'A row is too large to transfer. Read part of the long value with SUBSTRING().',
    );
  if (error.fatal || error.sqlMessage === undefined || HUNG_UP.has(error.errno ?? 0)) return linkLost();
  const detail = error.sqlMessage.slice(0, MAX_QUOTED_CHARACTERS);
  return new Problem('sql_failed', `The database answered: ${detail}`, { detail, errno: error.errno });
}

export function failedWith(error: unknown, ...errnos: number[]): boolean {
  return error instanceof Problem && errnos.includes(Number(error.extra?.errno));
}
