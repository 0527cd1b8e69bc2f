import type { SiteFile, SiteFileInput } from '../../../server/sites/registry/drivers.ts';
import type { DatabaseSettings } from '../../../server/sql/settings.ts';

const BLANK = {
  kind: 'wordpress' as SiteFile['kind'],
  url: '',
  name: '',
  /** The address is plain HTTP to another machine. */
  unencrypted: false,
  allowPlainHttp: false,
  pastesPassword: false,
  /** This WordPress cannot hand a password back. */
  mustPaste: false,
  /** The login that was begun in the browser, and its id once it has been approved. */
  attempt: undefined as { id: string; link: string } | undefined,
  authorisation: '',
  user: '',
  password: '',
  byPanels: false,
  token: '',
  adminId: '',
  adminPath: '/admin/',
  throughSsh: false,
  hasDatabase: false,
  databaseHost: '127.0.0.1',
  databasePort: '3306',
  databaseName: '',
  databaseUser: '',
  databasePassword: '',
  prefix: '',
  tls: 'auto' as 'auto' | 'always' | 'ca' | 'off',
  caFile: '',
  hasSsh: false,
  sshHost: '',
  sshPort: '22',
  sshUser: '',
  sshMethod: 'key' as 'key' | 'password' | 'agent',
  sshPassword: '',
  keyFile: '',
  passphrase: '',
  hostKey: '',
  /** The secrets that the server holds, each with what it was entered for. */
  saved: {} as Record<string, string>,
};

/** A site's details as the form holds them. */
export type Draft = typeof BLANK;
export type KeyFor<Value> = { [Key in keyof Draft]: Value extends Draft[Key] ? Key : never }[keyof Draft];

export function blankDraft(known: Partial<Draft>): Draft {
  return { ...BLANK, ...known };
}

export const NO_LOGIN = { attempt: undefined, authorisation: '', password: '' };

/** What was typed or allowed for one site must not go to another. */
export function movedTo(draft: Draft, place: Pick<Draft, 'url' | 'unencrypted'>): Draft {
  return place.url === draft.url ? draft : { ...draft, ...place, ...NO_LOGIN, allowPlainHttp: false, token: '' };
}

function recipientOf(draft: Draft, secret: string): string {
  const ssh = draft.hasSsh ? [draft.sshHost.trim(), Number(draft.sshPort)] : [];
  const recipients: Record<string, unknown[]> = {
    databasePassword: [draft.databaseHost.trim(), Number(draft.databasePort), ssh],
    sshPassword: ssh,
    passphrase: [draft.keyFile.trim()],
  };
  return JSON.stringify(recipients[secret] ?? new URL(draft.url).origin);
}

/** Whether it may be left blank: the server uses a saved secret only for what it was entered for. */
export function isSaved(draft: Draft, secret: string): boolean {
  return draft.saved[secret] === recipientOf(draft, secret);
}

const REFUSED_SECRETS: Record<string, string> = {
  bad_token: 'token',
  database_login_refused: 'databasePassword',
  login_refused: 'password',
  not_application_password: 'password',
  ssh_login_refused: 'sshPassword',
};

function databaseDraft({ host, port, name, user, prefix = '', tls, ssh }: DatabaseSettings): Partial<Draft> {
  return {
    hasDatabase: true,
    databaseHost: host,
    databasePort: String(port),
    databaseName: name,
    databaseUser: user,
    prefix,
    ...(typeof tls === 'object' && { tls: 'ca', caFile: tls.caFile }),
    ...(typeof tls === 'boolean' && { tls: tls ? 'always' : 'off' }),
    ...(ssh && {
      hasSsh: true,
      sshHost: ssh.host,
      sshPort: String(ssh.port),
      sshUser: ssh.user,
      sshMethod: ssh.keyFile ? 'key' : ssh.password === undefined ? 'agent' : 'password',
      keyFile: ssh.keyFile ?? '',
      hostKey: ssh.hostKey ?? '',
    }),
  };
}

/** From a saved file, in which each secret that the server holds is ''. One that the site has refused counts as not held. */
export function draftOf(file: SiteFile, refusal = ''): Draft {
  const { kind, url, name, database, allowPlainHttp = false } = file;
  const secrets = {
    ...(kind === 'wordpress' ? { password: file.password } : { token: file.token }),
    databasePassword: database?.password,
    sshPassword: database?.ssh?.password,
    passphrase: database?.ssh?.passphrase,
  };
  const draft = blankDraft({
    kind,
    url,
    name,
    allowPlainHttp,
    unencrypted: allowPlainHttp && url.startsWith('http:'),
    ...(kind === 'wordpress' && { user: file.user }),
    ...(kind === 'wizzo' &&
      file.admin && {
        byPanels: file.token === undefined,
        adminId: String(file.admin.id),
        adminPath: file.admin.path,
        throughSsh: file.admin.throughSsh ?? false,
      }),
    ...(database && databaseDraft(database)),
  });
  const held = Object.entries(secrets).filter(([secret, value]) => value === '' && secret !== REFUSED_SECRETS[refusal]);
  return { ...draft, saved: Object.fromEntries(held.map(([secret]) => [secret, recipientOf(draft, secret)])) };
}

export function needsDatabase({ kind, byPanels }: Draft): boolean {
  return kind === 'wizzo' && byPanels;
}

function databaseOf(draft: Draft): SiteFileInput['database'] {
  const sshLogin = {
    key: { keyFile: draft.keyFile.trim(), passphrase: draft.passphrase },
    password: { password: draft.sshPassword },
    agent: { agent: true },
  }[draft.sshMethod];
  const sshHost = { host: draft.sshHost.trim(), port: draft.sshPort, hostKey: draft.hostKey || undefined };
  return {
    host: draft.databaseHost.trim(),
    port: draft.databasePort,
    name: draft.databaseName,
    user: draft.databaseUser,
    password: draft.databasePassword,
    prefix: draft.prefix.trim() || undefined,
    tls: { auto: undefined, always: true, off: false, ca: { caFile: draft.caFile } }[draft.tls],
    ssh: draft.hasSsh ? { ...sshHost, user: draft.sshUser, ...sshLogin } : undefined,
  };
}

export function fileOf(draft: Draft): SiteFileInput {
  const { kind, name, url, user, password, token } = draft;
  const database = draft.hasDatabase || needsDatabase(draft) ? databaseOf(draft) : undefined;
  const common = { name, url, allowPlainHttp: draft.allowPlainHttp || undefined, database };
  if (kind === 'wordpress') return { ...common, kind, user, password };
  if (!draft.byPanels) return { ...common, kind, token };
  const admin = { id: draft.adminId, path: draft.adminPath, throughSsh: draft.hasSsh && draft.throughSsh };
  return { ...common, kind, admin };
}
