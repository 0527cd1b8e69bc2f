/** SSH's wire form: each field follows its length. */
export function packFields(...fields: (Buffer | string)[]): Buffer {
  return Buffer.concat(
    fields.flatMap((field) => {
      const bytes = typeof field === 'string' ? Buffer.from(field, 'latin1') : field;
      return [uint32(bytes.length), bytes];
    }),
  );
}

export function unpackFields(packed: Buffer): Buffer[] {
  const fields: Buffer[] = [];
  for (let at = 0; at + 4 <= packed.length;) {
    const end = at + 4 + packed.readUInt32BE(at);
    // What follows the last field is random padding.
    if (end > packed.length) break;
    fields.push(packed.subarray(at + 4, end));
    at = end;
  }
  return fields;
}

export function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

/** An unencrypted key in OpenSSH's form, which ssh2 reads for every key type. It is never written to disk. */
export function openSshKey(publicBlob: Buffer, privateFields: (Buffer | string)[]): string {
  const checkNumbers = Buffer.alloc(8);
  const section = Buffer.concat([checkNumbers, packFields(...privateFields, '')]);
  const padding = Buffer.from([1, 2, 3, 4, 5, 6, 7].slice(0, (8 - (section.length % 8)) % 8));
  const body = Buffer.concat([
    Buffer.from('openssh-key-v1\0'),
    packFields('none', 'none', ''),
    uint32(1),
    packFields(publicBlob, Buffer.concat([section, padding])),
  ]);
  return `-----BEGIN OPENSSH PRIVATE KEY-----\n${body.toString('base64')}\n-----END OPENSSH PRIVATE KEY-----`;
}

export function ed25519Key(publicKey: Buffer, seed: Buffer): string {
  const type = 'ssh-ed25519';
  return openSshKey(packFields(type, publicKey), [type, publicKey, Buffer.concat([seed, publicKey])]);
}
