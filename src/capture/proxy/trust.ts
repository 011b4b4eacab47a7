// Which certificate authorities the program trusts, and which we trust in its place.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import tls from 'node:tls';

/** Each names a file that takes the place of a runtime's own list. */
const REPLACING = [
  'SSL_CERT_FILE',
  'NIX_SSL_CERT_FILE',
  'CURL_CA_BUNDLE',
  'REQUESTS_CA_BUNDLE',
  'AWS_CA_BUNDLE',
  'GIT_SSL_CAINFO',
  'CARGO_HTTP_CAINFO',
  'GRPC_DEFAULT_SSL_ROOTS_FILE_PATH',
];
/** Each names a file that is added to a runtime's own list. Bun reads the first. */
const ADDING = ['NODE_EXTRA_CA_CERTS', 'DENO_CERT'];

const SYSTEM_BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/ssl/cert.pem',
];

const CERTIFICATE = /-----BEGIN (TRUSTED )?CERTIFICATE-----[^-]+-----END (TRUSTED )?CERTIFICATE-----/g;

/** A file may hold a private key as well, which must not be copied. One that cannot be read holds nothing. */
function certificatesIn(file: string | undefined): string[] {
  try {
    return (file && readFileSync(file, 'latin1').match(CERTIFICATE)) || [];
  } catch {
    return [];
  }
}

function filesIn(folder: string): string[] {
  try {
    return readdirSync(folder).map((name) => path.join(folder, name));
  } catch {
    return [];
  }
}

const systemBundle = () => SYSTEM_BUNDLES.find((file) => existsSync(file));

/** Writes, for each variable, a bundle of what it trusted before and our authority. Gives the variables to set. */
export function writeBundles(authority: string, folder: string, env: NodeJS.ProcessEnv): Record<string, string> {
  const written = new Map<string | undefined, string>();
  function bundleWith(source: string | undefined, certificates = () => certificatesIn(source)): string {
    const file = written.get(source) ?? path.join(folder, `bundle-${written.size}.pem`);
    if (!written.has(source)) writeFileSync(file, [...certificates(), authority].join('\n'), 'latin1');
    written.set(source, file);
    return file;
  }
  const standard = env.SSL_CERT_FILE || systemBundle();
  const replacing = (source: string | undefined) =>
    source ? bundleWith(source) : bundleWith('', () => [...tls.rootCertificates]);
  return Object.fromEntries([
    ...REPLACING.map((name) => [name, replacing(env[name] || standard)]),
    ...ADDING.map((name) => [name, bundleWith(env[name] || undefined)]),
  ]);
}

/** We cannot tell which variable a program reads, so we trust the system's list and all that any of them names. */
export function upstreamTrust(env: NodeJS.ProcessEnv): tls.SecureContext {
  const system = systemBundle();
  const files = new Set([
    system,
    ...[...REPLACING, ...ADDING].map((name) => env[name]),
    ...(env.SSL_CERT_DIR?.split(path.delimiter).flatMap(filesIn) ?? []),
  ]);
  const certificates = [...(system ? [] : tls.rootCertificates), ...[...files].flatMap(certificatesIn)];
  return tls.createSecureContext({ ca: [...new Set(certificates)] });
}
