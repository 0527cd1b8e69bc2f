import type { SecureContext } from 'node:tls';

let context: SecureContext | undefined;

/**
 * Node's own list, and the system's: an office or an antivirus program puts its authority only there.
 * Node's includes NODE_EXTRA_CA_CERTS, except in the desktop app, whose fuses unset that variable.
 */
export function trustedAuthorities(): string[] {
  const { getCACertificates } = process.getBuiltinModule('node:tls');
  return [...new Set([...getCACertificates('default'), ...getCACertificates('system')])];
}

/** Made once, since reading a few hundred certificates takes longer than a connection. */
export function trustingContext(): SecureContext {
  return (context ??= process.getBuiltinModule('node:tls').createSecureContext({ ca: trustedAuthorities() }));
}
