// Gives an XMLHttpRequest a reply that never came over the network, with the events that a real one fires.
import { later } from '../clock.ts';

/** The properties that override an object's own while its reply is simulated. */
const played = new WeakMap<XMLHttpRequest, object>();

export const isPlayed = (xhr: XMLHttpRequest): boolean => played.has(xhr);

const fire = (xhr: XMLHttpRequest, type: string) => xhr.dispatchEvent(new ProgressEvent(type));

function lay(xhr: XMLHttpRequest, values: object): void {
  Object.assign(played.get(xhr) ?? {}, values);
  for (const [key, value] of Object.entries(values)) Object.defineProperty(xhr, key, { value, configurable: true });
}

function show(xhr: XMLHttpRequest, values: object): void {
  lay(xhr, values);
  xhr.dispatchEvent(new Event('readystatechange'));
}

function end(xhr: XMLHttpRequest, type: string, values: object = { status: 0 }): void {
  show(xhr, { ...values, readyState: 4 });
  fire(xhr, type);
  fire(xhr, 'loadend');
}

/** Ends the simulation, and returns whether there was one. */
export function stopPlaying(xhr: XMLHttpRequest, isAbort: boolean): boolean {
  const values = played.get(xhr);
  if (!values) return false;
  played.delete(xhr);
  for (const key in values) Reflect.deleteProperty(xhr, key);
  if (!isAbort) return true;
  const aborted = { readyState: 0 };
  played.set(xhr, aborted);
  const isOver = 'readyState' in values && (values.readyState === 0 || values.readyState === 4);
  if (!isOver) end(xhr, 'abort');
  // Unless a handler has reopened it, an aborted request returns to the UNSENT state with no event.
  if (played.get(xhr) === aborted) lay(xhr, { readyState: 0 });
  return true;
}

async function contentOf(response: Response, type: XMLHttpRequestResponseType): Promise<unknown> {
  if (type === 'json') return response.json().catch(() => null);
  if (type === 'document') return new DOMParser().parseFromString(await response.text(), 'text/html');
  return type === 'blob' ? response.blob() : response.arrayBuffer();
}

/**
 * Simulates a reply. Call `stopPlaying` if the request is really sent after all, so that the browser fires the events.
 * `stop` abandons the reply.
 */
export async function playReply(
  xhr: XMLHttpRequest,
  reply: Promise<Response>,
  url: string,
  stop: () => void,
): Promise<void> {
  const mine = {};
  played.set(xhr, mine);
  const goesOn = () => played.get(xhr) === mine;
  const fail = (type: string) => {
    if (!goesOn()) return;
    stop();
    played.set(xhr, { ...mine });
    end(xhr, type);
  };
  const callOff = xhr.timeout ? later(() => fail('timeout'), xhr.timeout) : null;
  try {
    const answer = await reply;
    if (!goesOn()) return;
    const { status, headers } = answer;
    fire(xhr, 'loadstart');
    show(xhr, {
      status,
      responseURL: url,
      getResponseHeader: (name: string) => headers.get(name),
      getAllResponseHeaders: () => [...headers].map((header) => `${header.join(': ')}\r\n`).join(''),
      readyState: 2,
    });
    const isText = /^(text)?$/.test(xhr.responseType);
    const response = await (isText ? answer.text() : contentOf(answer, xhr.responseType));
    if (!goesOn()) return;
    show(xhr, { ...(isText && { response, responseText: response }), readyState: 3 });
    if (goesOn()) fire(xhr, 'progress');
    if (goesOn()) end(xhr, 'load', { response, ...(response instanceof Document && { responseXML: response }) });
  } catch {
    fail('error');
  } finally {
    callOff?.();
  }
}
