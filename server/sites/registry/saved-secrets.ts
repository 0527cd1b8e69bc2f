import { asText, isObject, type JsonObject } from '../../common/json.ts';
import { Problem } from '../../common/problem.ts';
import type { SiteFile } from './drivers.ts';

interface Secret {
  /** The object in a site file that holds it. */
  within: string[];
  key: string;
  /** Where it is sent, or what it unlocks. A saved secret serves only while this stays the same. */
  recipient(file: JsonObject): unknown[];
  mayBeEmpty?: boolean;
}

function part(file: JsonObject, path: string[]): JsonObject {
  return path.reduce<JsonObject>((outer, key) => (isObject(outer[key]) ? outer[key] : {}), file);
}

const DATABASE = ['database'];
const SSH = ['database', 'ssh'];

const site = ({ kind, url }: JsonObject): unknown[] => [kind, typeof url === 'string' && URL.parse(url)?.origin];
const machine = ({ host, port }: JsonObject): unknown[] => [host, Number(port)];

const SECRETS: Secret[] = [
  { within: [], key: 'password', recipient: site },
  { within: [], key: 'token', recipient: site },
  {
    within: DATABASE,
    key: 'password',
    // 127.0.0.1 behind another SSH host is another machine.
    recipient: (file) => [machine(part(file, DATABASE)), machine(part(file, SSH))],
    mayBeEmpty: true,
  },
  { within: SSH, key: 'password', recipient: (file) => machine(part(file, SSH)) },
  { within: SSH, key: 'passphrase', recipient: (file) => [part(file, SSH).keyFile], mayBeEmpty: true },
];

/** For a page to show: each secret that is saved becomes '', and one that is not is left out. */
export function withBlankSecrets(file: SiteFile): SiteFile {
  const blanked = structuredClone(file);
  for (const { within, key } of SECRETS) {
    const holder = part(blanked, within);
    if (holder[key]) holder[key] = '';
    else delete holder[key];
  }
  return blanked;
}

/** Fills each secret given as '' from the saved file, but never for another host than it was entered for. The accepted host key stays too. */
export function withSavedSecrets(given: JsonObject, saved: JsonObject): JsonObject {
  const filled = structuredClone(given);
  for (const secret of SECRETS) {
    const holder = part(filled, secret.within);
    if (holder[secret.key] !== '') continue;
    const isSameRecipient = JSON.stringify(secret.recipient(given)) === JSON.stringify(secret.recipient(saved));
    const kept = isSameRecipient && part(saved, secret.within)[secret.key];
    if (kept) holder[secret.key] = kept;
    else if (!secret.mayBeEmpty) {
      throw new Problem(
        'secret_needed',
        'A saved password or token is used only with the address that it was entered for. Enter it again, or log in again.',
      );
    }
  }
  // Whatever the port, so that retyping it cannot pass a changed key off as a first connection.
  const [ssh, savedSsh] = [part(filled, SSH), part(saved, SSH)];
  const isSameHost = asText(ssh.host).toLowerCase() === asText(savedSsh.host).toLowerCase();
  if (isSameHost && savedSsh.hostKey) ssh.hostKey ||= savedSsh.hostKey;
  return filled;
}
