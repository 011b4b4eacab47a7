import type { Method, ReplyTo, RequestOf } from '../../../src/formats/viewer-api.ts';
import { asObject } from '../../../src/util/json.ts';
import { type Text, UserError } from '../../../src/util/text.ts';
import type { RunSource } from '../source.ts';

export type Ask = <Name extends Method>(
  method: Name,
  request: RequestOf<Name>,
  signal?: AbortSignal,
) => Promise<ReplyTo<Name>>;

/** The server did not answer, which says nothing about the run that was asked for. */
export class ServerGone extends UserError {
  constructor() {
    super(
      'The viewer’s server has stopped. Start it again, and open the address that it prints.',
      '檢視器的伺服器已停止。請重新啟動，再開啟它印出的網址。',
    );
  }
}

/** `base` is the viewer's address, which holds the secret. */
export const clientOf =
  (base: string | URL): Ask =>
  async (method, request, signal) => {
    const init = {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(request),
      signal: signal ?? null,
    };
    const response = await fetch(new URL(`api/${method}`, base), init).catch(() => null);
    if (signal?.aborted) throw new UserError('Stopped.', '已停止。');
    if (!response || response.status === 403) throw new ServerGone();
    if (response.headers.get('content-type') === 'application/octet-stream')
      return new Uint8Array(await response.arrayBuffer());
    const reply = await response.json();
    if (response.ok) return reply;
    const { en, zh } = asObject(reply).error as Text;
    throw new UserError(en, zh);
  };

const SETTINGS: Method[] = ['status', 'checks', 'prices'];

/** Remembers the answers that no change of a run bears on, so that following a live run takes few requests. */
export function withCachedSettings(ask: Ask, subscribe: RunSource['subscribe']): Ask {
  const answers = new Map<string, Promise<unknown>>();
  subscribe(({ runId }) => runId === null && answers.clear());
  return (method, request, signal) => {
    if (!SETTINGS.includes(method)) return ask(method, request, signal);
    const key = JSON.stringify([method, request]);
    const answer = answers.get(key) ?? ask(method, request);
    answers.set(key, answer);
    answer.catch(() => answers.delete(key));
    return answer as Promise<ReplyTo<typeof method>>;
  };
}
