import { askSystem } from '../node-process.ts';

/** Proxies as `host:port` or as addresses, and the patterns of the hosts that are reached without them. */
export interface ProxySettings {
  http?: string;
  https?: string;
  bypass: string[];
}

const WINDOWS_KEY = String.raw`HKCU\Software\Microsoft\Windows\CurrentVersion\Internet Settings`;

/** From `reg query`. One server serves both schemes, unless it reads `http=…;https=…`. */
export function windowsSettings(output: string): ProxySettings | undefined {
  const value = (name: string): string =>
    new RegExp(String.raw`^\s*${name}\s+REG_\w+ +(.*)$`, 'm').exec(output)?.[1]?.trim() ?? '';
  if (Number(value('ProxyEnable')) !== 1) return undefined;
  const servers = value('ProxyServer');
  const of = (scheme: string): string | undefined =>
    servers.includes('=') ? new RegExp(`(?:^|;)${scheme}=([^;]+)`).exec(servers)?.[1] : servers;
  return { http: of('http'), https: of('https'), bypass: value('ProxyOverride').split(';') };
}

/** From `scutil --proxy`. */
export function macSettings(output: string): ProxySettings {
  const value = (name: string): string | undefined =>
    new RegExp(String.raw`^\s*${name} : (.*)$`, 'm').exec(output)?.[1];
  const of = (scheme: string): string | undefined =>
    value(`${scheme}Enable`) === '1' ? `${value(`${scheme}Proxy`)}:${value(`${scheme}Port`)}` : undefined;
  const bypass = Array.from(output.matchAll(/^\s*\d+ : (.*)$/gm), ([, pattern]) => pattern!);
  return {
    http: of('HTTP'),
    https: of('HTTPS'),
    bypass: value('ExcludeSimpleHostnames') === '1' ? [...bypass, '<local>'] : bypass,
  };
}

/** From `gsettings list-recursively org.gnome.system.proxy`. */
export function gnomeSettings(output: string): ProxySettings | undefined {
  const value = (key: string): string =>
    new RegExp(String.raw`^org\.gnome\.system\.proxy${key} (.*)$`, 'm').exec(output)?.[1]?.replaceAll(/['[\]]/g, '') ??
    '';
  if (value(' mode') !== 'manual') return undefined;
  const of = (scheme: string): string | undefined =>
    value(`.${scheme} host`) ? `${value(`.${scheme} host`)}:${value(`.${scheme} port`)}` : undefined;
  return { http: of('http'), https: of('https') ?? of('http'), bypass: value(' ignore-hosts').split(',') };
}

export async function readSystemSettings(): Promise<ProxySettings | undefined> {
  if (process.platform === 'win32') return windowsSettings(await askSystem('reg', ['query', WINDOWS_KEY]));
  if (process.platform === 'darwin') return macSettings(await askSystem('/usr/sbin/scutil', ['--proxy']));
  return gnomeSettings(await askSystem('gsettings', ['list-recursively', 'org.gnome.system.proxy']));
}
