import { isModelCall } from '../../providers/detect-model-call.ts';
import type { ObservedCall, SeenRequest } from './call.ts';

/**
 * Whether the body must be read to know if it is JSON. Forms are never read for this, since they may hold large files.
 */
function hidesItsBody({ method, init, isRequest }: SeenRequest): boolean {
  const body = init?.body;
  if (method !== 'POST') return false;
  return body == null ? isRequest : typeof body === 'object' && !(body instanceof FormData);
}

/** Whether a fetch is a call to a model. Null means that the body must be read first, by `bodyShowsModelCall`. */
export function callsModel(request: SeenRequest): boolean | null {
  const { method, url, init } = request;
  if (isModelCall(method, url, typeof init?.body === 'string' ? init.body : '')) return true;
  return hidesItsBody(request) ? null : false;
}

export const bodyShowsModelCall = async ({ method, url }: SeenRequest, call: ObservedCall): Promise<boolean> =>
  isModelCall(method, url, await call.requestText());
