import { createDecipheriv, createHash, createHmac } from 'node:crypto';
import { ed25519Key, openSshKey, packFields, uint32, unpackFields } from './openssh-key.ts';

/** PuTTYgen's defaults are 8 MiB and some tens of passes. */
const MAX_ARGON2_KIB = 256 * 1024;
const MAX_ARGON2_KIB_PASSES = 4 * 1024 * 1024;

export class WrongPassphrase extends Error {}

type Secrets = { key: Buffer; iv: Buffer; macKey: Buffer };

function version2Secrets(passphrase: string): Secrets {
  const sha1 = (start: Buffer | string): Buffer => createHash('sha1').update(start).update(passphrase).digest();
  return {
    key: Buffer.concat([sha1(uint32(0)), sha1(uint32(1))], 32),
    iv: Buffer.alloc(16),
    macKey: sha1('putty-private-key-file-mac-key'),
  };
}

async function version3Secrets(passphrase: string, header: (name: string) => string): Promise<Secrets> {
  const memory = Number(header('Argon2-Memory'));
  const passes = Number(header('Argon2-Passes'));
  if (memory > MAX_ARGON2_KIB || memory * passes > MAX_ARGON2_KIB_PASSES) throw new Error('Too costly to unlock');
  if (passphrase === '') throw new WrongPassphrase();
  // Electron's crypto library has no Argon2, so Node's own would fail in the desktop app.
  const { argon2d, argon2i, argon2id } = await import('hash-wasm');
  const derive = { Argon2d: argon2d, Argon2i: argon2i, Argon2id: argon2id }[header('Key-Derivation')];
  if (!derive) throw new Error('Unknown key derivation');
  const hex = await derive({
    password: passphrase,
    salt: Buffer.from(header('Argon2-Salt'), 'hex'),
    parallelism: Number(header('Argon2-Parallelism')),
    hashLength: 80,
    memorySize: memory,
    iterations: passes,
  });
  const derived = Buffer.from(hex, 'hex');
  return { key: derived.subarray(0, 32), iv: derived.subarray(32, 48), macKey: derived.subarray(48) };
}

function toOpenSsh(type: string, publicBlob: Buffer, privateBlob: Buffer): string {
  const [, first, second] = unpackFields(publicBlob);
  const [secret, p, q, inverse] = unpackFields(privateBlob);
  if (type === 'ssh-ed25519') return ed25519Key(first!, Buffer.concat([secret!], 32));
  if (type === 'ssh-rsa') return openSshKey(publicBlob, [type, second!, first!, secret!, inverse!, p!, q!]);
  if (type.startsWith('ecdsa-sha2-')) return openSshKey(publicBlob, [type, first!, second!, secret!]);
  throw new Error('Unsupported key type');
}

/** Turns a PuTTY key of version 2 or 3 into OpenSSH's form. ssh2 itself reads only version 2, and only RSA. */
export async function fromPuttyKey(text: string, passphrase: string): Promise<string> {
  const exactHeader = (name: string): string => new RegExp(`${name}: ?([^\\r\\n]*)`).exec(text)?.[1] ?? '';
  const header = (name: string): string => exactHeader(name).trim();
  const blob = (name: string, next: string): Buffer =>
    Buffer.from(new RegExp(`${name}: \\d+\\s([\\w+/=\\s]*)${next}:`).exec(text)?.[1] ?? '', 'base64');

  const isVersion2 = text.includes('PuTTY-User-Key-File-2:');
  const type = header('PuTTY-User-Key-File-[23]');
  const encryption = header('Encryption');
  const isLocked = encryption === 'aes256-cbc';
  const publicBlob = blob('Public-Lines', '(?:Key-Derivation|Private-Lines)');
  let privateBlob = blob('Private-Lines', 'Private-MAC');
  if (publicBlob.length === 0 || privateBlob.length === 0) throw new Error('Incomplete key');

  let secrets: Secrets | undefined;
  if (isVersion2) secrets = version2Secrets(isLocked ? passphrase : '');
  else if (isLocked) secrets = await version3Secrets(passphrase, header);
  if (isLocked && secrets) {
    const decipher = createDecipheriv('aes-256-cbc', secrets.key, secrets.iv).setAutoPadding(false);
    privateBlob = Buffer.concat([decipher.update(privateBlob), decipher.final()]);
  }

  // The comment is signed too, and an editor may have added spaces after it.
  const isIntact = [exactHeader('Comment'), exactHeader('Comment').trimEnd()].some(
    (comment) =>
      createHmac(isVersion2 ? 'sha1' : 'sha256', secrets?.macKey ?? '')
        .update(packFields(type, encryption, comment, publicBlob, privateBlob))
        .digest('hex') === header('Private-MAC'),
  );
  if (!isIntact) throw isLocked ? new WrongPassphrase() : new Error('Damaged key');
  return toOpenSsh(type, publicBlob, privateBlob);
}
