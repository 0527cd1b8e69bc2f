import { createPrivateKey, type KeyObject } from 'node:crypto';
import ssh2, { type ParsedKey } from 'ssh2';
import type { ProblemCode } from '../../common/problem-codes/index.ts';
import { SiteUnavailable } from '../../common/problem.ts';
import { readCredentialFile } from '../local-file.ts';
import { ed25519Key } from './openssh-key.ts';
import { fromPuttyKey, WrongPassphrase } from './putty-key.ts';

const PEM_BLOCK = /-----BEGIN ([A-Z ]{0,20}PRIVATE KEY)-----[^]{1,20000}?-----END \1-----/;
const PUBLIC_KEY = /(ssh-(rsa|ed25519)|ecdsa-sha2-nistp\d+) AAAA|BEGIN (SSH2 |RSA )?PUBLIC KEY/;

/** ssh2 reads only the older PEM forms, and not PKCS #8. */
function fromPem(pem: string, passphrase: string): string {
  let key: KeyObject;
  try {
    key = createPrivateKey({ key: pem, passphrase });
  } catch (error) {
    throw pem.includes('ENCRYPTED') ? new WrongPassphrase() : error;
  }
  if (key.asymmetricKeyType !== 'ed25519')
    return key.export({ format: 'pem', type: key.asymmetricKeyType === 'ec' ? 'sec1' : 'pkcs1' }).toString();
  const { x = '', d = '' } = key.export({ format: 'jwk' });
  return ed25519Key(Buffer.from(x, 'base64url'), Buffer.from(d, 'base64url'));
}

async function toReadableForm(text: string, passphrase: string): Promise<string> {
  if (text.includes('PuTTY-User-Key-File-')) return fromPuttyKey(text, passphrase);
  const [block, label] = PEM_BLOCK.exec(text) ?? [];
  if (!block) throw new Error('No private key');
  const lines = block.split(/[\r\n]/).map((line) => line.trim());
  const pem = lines.filter(Boolean).join('\n');
  return label === 'OPENSSH PRIVATE KEY' ? pem : fromPem(pem.replace(/^DEK-Info.*/m, '$&\n'), passphrase);
}

export async function readKeyFile(path: string, passphrase = ''): Promise<ParsedKey> {
  const text = await readCredentialFile(path, 'key_file_unreadable');
  const refuse = (code: ProblemCode, message: string): SiteUnavailable => new SiteUnavailable(code, message, { path });
  try {
    const key = ssh2.utils.parseKey(await toReadableForm(text, passphrase), passphrase || undefined);
    if (key instanceof Error) throw /passphrase/i.test(key.message) ? new WrongPassphrase() : key;
    if (!key.isPrivateKey()) throw new Error('No private key');
    return key;
  } catch (error) {
    if (error instanceof WrongPassphrase)
      throw passphrase
        ? refuse('key_passphrase_wrong', `The passphrase does not unlock the key ${path}. Type it again.`)
        : refuse('key_passphrase_needed', `The key ${path} is locked. Enter its passphrase.`);
    if (PUBLIC_KEY.test(text))
      throw refuse('key_file_public', `${path} is the public half of a key. Choose the private one, without ".pub".`);
    throw refuse(
      'key_file_invalid',
      `${path} is not a private key that Paneldesk can read, or was changed by a text editor. Choose the original RSA, ECDSA or Ed25519 key file, from OpenSSH or PuTTY.`,
    );
  }
}
