// One answer, as it is stored.

import { type ApiRequest, emptyReply, type ModelReply, type ProviderError } from '../model/provider.ts';
import type { App } from '../model/run.ts';
import { providerFor } from '../providers/index.ts';
import { plainError } from '../providers/reading/errors.ts';
import { readReply } from '../providers/reading/reply.ts';
import { readRequest } from '../providers/writing/request.ts';
import { excerpt } from '../util/text.ts';
import { type Bench, isRerun, type RerunTrial } from './bench.ts';
import { effectiveStatus } from './failures.ts';
import { checkReply } from './reply-rules.ts';
import type { HttpAnswer } from './send.ts';

/** Status 0 stands for a call that got no answer, with the cause as its body. */
export function replyIn({ api }: ApiRequest, { status, body }: HttpAnswer): ModelReply {
  if (status === 0) return { ...emptyReply(), error: plainError(body) };
  const reply = readReply(providerFor(api), status, body);
  // A reply that is still pending must not be counted, since it would count as a reply with no fault.
  const isPutOff = reply.pending && !reply.error && !reply.text && reply.toolCalls.length === 0;
  return isPutOff ? { ...reply, error: plainError('The provider queued the request, and gave no answer.') } : reply;
}

export const errorText = ({ status }: HttpAnswer, error: ProviderError): string =>
  excerpt(status ? `${effectiveStatus(status, error)}: ${error.message}` : error.message, 500);

export function storedReplyOf(
  apps: App[],
  bench: Bench,
  request: ApiRequest,
  answer: HttpAnswer,
  reply: ModelReply,
): Pick<RerunTrial, 'text' | 'toolCalls' | 'begun' | 'usage' | 'model' | 'findings' | 'unchecked'> {
  const asked = readRequest(request);
  const last = asked.messages.at(-1);
  const toolCalls = reply.toolCalls.map((tool) => ({ name: tool.name, arguments: tool.arguments }));
  const begun = last?.role === 'assistant' && !reply.text.startsWith(last.text) ? last.text : undefined;
  return {
    text: reply.text,
    ...(toolCalls.length > 0 && { toolCalls }),
    ...(begun !== undefined && { begun }),
    ...(reply.usage && { usage: reply.usage }),
    // A proxy that swaps the model may report that only in this header.
    model: answer.headers['x-lcm-upstream']?.replace(/^[^:]*:/, '') || reply.model || asked.model,
    ...(isRerun(bench) && checkReply(apps, bench, request, answer, begun)),
  };
}
