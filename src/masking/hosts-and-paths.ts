// Finds private host names and home folders, which can reveal where someone lives or works.
import type { Finder } from './mask.ts';
import { anyOf, finder, type MatchPosition } from './patterns.ts';

export const HOST_MASK = 'private.invalid';

const DYNAMIC_DNS = [
  'ddns.net',
  'duckdns.org',
  'dyndns.org',
  'dynu.net',
  'hopto.org',
  'zapto.org',
  'sytes.net',
  'no-ip.org',
  'no-ip.com',
  'no-ip.biz',
  'synology.me',
  'myqnapcloud.com',
  'asuscomm.com',
  'ts.net',
  'ngrok.io',
  'ngrok.app',
  'ngrok-free.app',
  'ngrok-free.dev',
  'trycloudflare.com',
  'loca.lt',
  'nip.io',
  'home.arpa',
];

const LABEL = '[a-z0-9-]{1,63}';

const dynamicHosts = finder({
  pattern: new RegExp(
    `${anyOf(DYNAMIC_DNS)}(?![a-z0-9-])(?<=(?<![a-z0-9])(?<secret>(?:${LABEL}\\.){0,8}(?:${anyOf(DYNAMIC_DNS)}|${LABEL}ddns\\.net)))`,
    'i',
  ),
  standIn: () => HOST_MASK,
});

const PACKAGE = /^(com|org|java|javax|jdk|sun|kotlin|scala|android|androidx|this|self)\./;
const OBJECT_OR_FILE =
  /(^|\.)(threading|_?thread|gevent|werkzeug|asgiref|env|settings|config|conf|rc|storage|window|module|exports|options|opts|args|props|state|ctx|context|scope|obj|time|date|datetime|moment|compose|dockerfile|makefile|[a-z])\.\w+$/i;

/** `nas.local` is a host, while `threading.local()`, `.env.local` and `Acme.Corp` are not. */
function isLocalHost(name: string, { before, after }: MatchPosition): boolean {
  if (/(\/\/|\\\\|\w@)$/.test(before) || /^:\d{2}/.test(after)) return true;
  const isCode = /^([(_[]| ?=)/.test(after) || /(^|[^.\w])\.$|\b(import|package) $/.test(before);
  return !isCode && !/\.[A-Z][a-z]+$/.test(name) && !PACKAGE.test(name) && !OBJECT_OR_FILE.test(name);
}

const localHosts = finder({
  pattern: new RegExp(
    `\\.(?:local|localdomain|lan|internal|intranet|corp)(?![a-z0-9-]|\\.[a-z])(?<=(?<secret>(?:${LABEL}\\.){1,8}[a-z]+))`,
    'i',
  ),
  standIn: (name, place) => (isLocalHost(name, place) ? HOST_MASK : null),
});

const OCTET = '(?:25[0-5]|2[0-4]\\d|1?\\d?\\d)';
const PRIVATE_NETWORK = `(?:10\\.${OCTET}|192\\.168|172\\.(?:1[6-9]|2\\d|3[01])|169\\.254|100\\.(?:6[4-9]|[7-9]\\d|1[01]\\d|12[0-7]))`;

const privateAddresses = finder({
  pattern: new RegExp(`${PRIVATE_NETWORK}\\.${OCTET}\\.${OCTET}(?!\\.?\\d)|\\[(?<=//\\[)f[cde][0-9a-f:]{1,40}\\]`, 'i'),
  standIn(address, { before }) {
    const isVersion = /(\b(version|build)[":= ]{1,4}|版本[:： ]?|==)$/i.test(before) && !address.startsWith('192.168.');
    return isVersion || /([a-z0-9]|\d\.)$/i.test(before) ? null : HOST_MASK;
  },
});

/** Finds the given hosts, and any other that is private by its name or its number. */
export function hostFinders(hosts: string[]): Finder[] {
  const given = finder({
    pattern: new RegExp(`${anyOf(hosts)}(?![a-z0-9-])`, 'i'),
    certain: true,
    // A host with no dot, such as "nas", is also an ordinary word: it counts only inside an address.
    standIn: (host, { before }) =>
      (/[.:]/.test(host) ? !/[a-z0-9]$/i.test(before) : before.endsWith('//')) ? HOST_MASK : null,
  });
  return [...(hosts.length ? [given] : []), dynamicHosts, localHosts, privateAddresses];
}

/** Matches the start of a path, or a mount point. Anywhere else, `/home/` is a web page or a folder of a project. */
const ROOT = /(^|[^\w.~)\]}-]|\s-[A-Za-z]|\/(mnt\/\w+|[a-z]|var|usr|export|data|nfs|Data|@fs|Volumes\/[^/]+))\/$/;

export const homeFolders: Finder[] = [
  finder({
    pattern: /\/(?<secret>(?:home|Users)\/(?:[\w.-]{1,64}(?=\/)|[\w-]{1,64}(?![\w-]|\.\w)))/,
    standIn: (_, { before }) => (ROOT.test(before) ? '~' : null),
  }),
  finder({
    pattern: /:(?<=\b[a-z]:)[\\/]{1,2}(?<secret>Users[\\/]{1,2}(?:[^\\/\p{Cc}"<>:|?*]{1,64}(?=[\\/])|[\w-]{1,64}))/iu,
    standIn: () => '~',
  }),
];
