import { randomBytes } from 'node:crypto';
import type { Base } from './bases.ts';

/** A place under one of the bases. Only the base says which host is reached. */
export interface Target {
  base: Base;
  /** With its query, as the program wrote it. */
  path: string;
}

export const addressOf = ({ base, path }: Target): string => base.url.origin + path;

const REMEMBERED_UPLOADS = 1000;

const rootOf = ({ url }: Base) => url.pathname.replace(/\/+$/, '');

const isUnder = (root: string, path: string) => path.startsWith(root) && /^($|[/?])/.test(path.slice(root.length));

/** Servers differ in what they decode before they resolve `..`, so no spelling of it passes. */
const climbs = (path: string) => /(\/|\\|%2f|%5c)(\.|%2e){2}($|[/\\;#]|%2f|%5c)/i.test(path.replace(/\?.*/s, ''));

/** Maps the addresses that the command is given to the real ones, and back. */
export class Routes {
  readonly #secret = randomBytes(16).toString('hex');
  readonly #uploads = new Map<string, Base>();
  readonly #bases: Base[];
  readonly #origin: string;

  constructor(bases: Base[], origin: string) {
    this.#bases = bases;
    this.#origin = origin;
  }

  #prefix(base: Base): string {
    return `/${this.#secret}/${this.#bases.indexOf(base)}`;
  }

  /** Each keeps its path, query and credentials, so that an SDK treats it as it treated the real one. */
  variables(): Record<string, string> {
    return Object.fromEntries(
      this.#bases.map((base) => {
        const { username, password, search } = base.url;
        const path = this.#prefix(base) + base.path + search;
        return [base.variable, Object.assign(new URL(path, this.#origin), { username, password }).href];
      }),
    );
  }

  targetOf(asked: string): Target | null {
    const uploadsTo = this.#uploads.get(asked);
    if (uploadsTo) return { base: uploadsTo, path: asked };
    const base = this.#bases.find((each) => isUnder(this.#prefix(each) + rootOf(each), asked));
    if (!base) return null;
    const path = asked.slice(this.#prefix(base).length).replace(/^(?!\/)/, '/');
    if (climbs(path)) return null;
    // Vercel's SDK takes this variable to end in /v1, and Anthropic's own does not.
    const lacksVersion = base.isDefault && base.variable === 'ANTHROPIC_BASE_URL' && /^\/(messages|files)\b/.test(path);
    return { base, path: lacksVersion ? `/v1${path}` : path };
  }

  isOurs(address: string): boolean {
    return address.startsWith(`${this.#origin}/`);
  }

  /** Where a `Location` leads the program: back through us within the base, or else to the real place. */
  redirect(from: Target, location: string): string {
    if (!URL.canParse(location, addressOf(from))) return location;
    const to = new URL(location, addressOf(from));
    if (to.origin === from.base.url.origin && isUnder(rootOf(from.base), to.pathname))
      return this.#origin + this.#prefix(from.base) + to.pathname + to.search;
    return URL.canParse(location) ? location : to.href;
  }

  /** Gemini's SDK sends a file to the path that the provider names, on our host but without our prefix. */
  expectUpload({ base }: Target, address: string): void {
    if (!URL.canParse(address)) return;
    const { pathname, search } = new URL(address);
    this.#uploads.set(pathname + search, base);
    const [oldest] = this.#uploads.keys();
    if (oldest && this.#uploads.size > REMEMBERED_UPLOADS) this.#uploads.delete(oldest);
  }
}
