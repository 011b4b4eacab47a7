// Who may talk to the server. Other users of this computer lack the secret, and so do the web pages in the browser.
import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';

/** Any port is accepted, since a tunnel may forward another. A site that points its own name at loopback is not. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/;

const hash = (text: string) => createHash('sha256').update(text).digest();

/** The secret is the first part of the path, and not a cookie, which browsers also send to every other local port. */
export function isAllowed({ url = '', headers: { host = '', origin } }: IncomingMessage, secret: string): boolean {
  const [, given = ''] = url.split(/[/?]/);
  const isOwnOrigin = origin === undefined || origin === `http://${host}`;
  return LOOPBACK_HOST.test(host) && isOwnOrigin && timingSafeEqual(hash(given), hash(secret));
}

export const REFUSAL = 'Open the whole address that crew-recorder printed. It changes at every start.\n';

const CONTENT_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  // The frame that shows a recorded page inherits this policy, and has its style inline.
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data: blob:",
  "connect-src 'self' blob:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
];

export const SECURITY_HEADERS = new Map([
  ['content-security-policy', CONTENT_POLICY.join('; ')],
  ['cross-origin-opener-policy', 'same-origin'],
  ['cross-origin-resource-policy', 'same-origin'],
  ['referrer-policy', 'no-referrer'],
  ['x-content-type-options', 'nosniff'],
]);
