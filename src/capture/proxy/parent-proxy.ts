// The proxy that the program would have used without us: a company's, or that of a replay around this command.
import { BlockList, isIP } from 'node:net';

const DEFAULT_PORTS: Record<string, number> = { 'http:': 80, 'https:': 443 };
const SOCKS_PORT = 1080;

export const portOf = (url: URL): number => Number(url.port) || (DEFAULT_PORTS[url.protocol] ?? SOCKS_PORT);

/** The host and its port, also where that is the default. */
export const addressOf = (url: URL): string => `${url.hostname}:${portOf(url)}`;

/** An IPv6 address comes without its brackets. */
export const hostnameOf = (url: URL): string => url.hostname.replace(/^\[|\]$/g, '');

function isInSubnet(host: string, address: string, bits: string | undefined): boolean {
  const [family, longest] = isIP(address) === 6 ? (['ipv6', 128] as const) : (['ipv4', 32] as const);
  const subnet = new BlockList();
  subnet.addSubnet(address, Math.min(Number(bits ?? longest), longest), family);
  return subnet.check(host, family);
}

/** As curl and Go read an entry of `NO_PROXY`: `*`, a domain with its subdomains, an address or a CIDR block. */
function exempts(entry: string, target: URL): boolean {
  if (entry === '*') return true;
  const [, name = entry, port] = /^\[(.+)\](?::(\d+))?$/.exec(entry) ?? /^([^:]+):(\d+)$/.exec(entry) ?? [];
  if (port && Number(port) !== portOf(target)) return false;
  const host = hostnameOf(target);
  const [, address = '', bits] = /^([^/]+)(?:\/(\d+))?$/.exec(name) ?? [];
  if (isIP(address)) return isInSubnet(host, address, bits);
  return !isIP(host) && `.${host}`.endsWith(`.${name.replace(/^\*?\./, '')}`);
}

const read = (env: NodeJS.ProcessEnv, name: string) => (env[name] || env[name.toUpperCase()] || '').trim();

function proxyIn(env: NodeJS.ProcessEnv, name: string): URL | null {
  const address = read(env, name);
  if (!address) return null;
  const url = address.includes('://') ? address : `http://${address}`;
  // The value may hold a password, so it is not quoted.
  if (!URL.canParse(url) || !/^(https?|socks(4a?|5h?)?):/i.test(url))
    throw new Error(`${name.toUpperCase()} is not an http, https or socks address. Correct it, or unset it.`);
  return new URL(url);
}

/** Reads the variables, and gives the function that picks the proxy for an address. */
export function parentProxies(env: NodeJS.ProcessEnv): (target: URL) => URL | null {
  const [http, https] = ['http_proxy', 'https_proxy'].map((name) => proxyIn(env, name) ?? proxyIn(env, 'all_proxy'));
  const exemptions =
    read(env, 'no_proxy')
      .toLowerCase()
      .match(/[^\s,]+/g) ?? [];
  return (target) => {
    const proxy = target.protocol === 'https:' ? https : http;
    return proxy && !exemptions.some((entry) => exempts(entry, target)) ? proxy : null;
  };
}

export const isSocks = (proxy: URL): boolean => proxy.protocol.startsWith('socks');
