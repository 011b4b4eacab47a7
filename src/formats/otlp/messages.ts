// Messages in the shape of OpenTelemetry's GenAI conventions.

import type { Attachment, Choice, Message, ModelReply, ProviderToolCall, ToolCall } from '../../model/provider.ts';
import { cutIn } from '../../providers/reading/truncation.ts';
import { type JsonObject, parseJson } from '../../util/json.ts';

const textPart = (type: string, content = '') => (content ? [{ type, content }] : []);

const toolCallPart = ({ id, name, arguments: written }: ToolCall) => ({
  type: 'tool_call',
  id,
  name,
  arguments: parseJson(written) ?? written,
});

const serverToolParts = ({ id, name, arguments: written, result }: ProviderToolCall) => [
  { type: 'server_tool_call', id, name, server_tool_call: { type: name, arguments: parseJson(written) ?? written } },
  ...(result ? [{ type: 'server_tool_call_response', id, server_tool_call_response: { type: name, result } }] : []),
];

const MODALITIES = { picture: 'image', audio: 'audio', file: 'document' };
/** In Base64. A history repeats its pictures in every span, and many receivers refuse a request over 4 MB. */
const LARGEST_BLOB = 250_000;

function attachmentPart({ kind, mediaType, name, data }: Attachment): JsonObject {
  const modality = mediaType.startsWith('video/') ? 'video' : MODALITIES[kind];
  const about = { modality, ...(mediaType && { mime_type: mediaType }) };
  if (data.length > LARGEST_BLOB) return { type: 'omitted_blob', ...about };
  if (data) return { type: 'blob', ...about, content: data };
  return URL.canParse(name) ? { type: 'uri', ...about, uri: name } : { type: 'file', ...about, file_id: name };
}

const partsOf = ({ reasoning, providerToolCalls = [], text, attachments = [], toolCalls }: Message | Choice) => [
  ...textPart('reasoning', reasoning),
  ...providerToolCalls.flatMap(serverToolParts),
  ...textPart('text', text),
  ...attachments.map(attachmentPart),
  ...toolCalls.map(toolCallPart),
];

export const inputMessages = (messages: Message[]): JsonObject[] =>
  messages.map((message) => {
    const { role, text, toolCallId, attachments = [] } = message;
    const result = { type: 'tool_call_response', id: toolCallId, response: text };
    return { role, parts: role === 'tool' ? [result, ...attachments.map(attachmentPart)] : partsOf(message) };
  });

const FINISH_REASONS = { limit: 'length', filter: 'content_filter', provider: 'error', stream: 'error' };

/** In the conventions' words, whatever the provider's. */
function finishReasonOf(choice: Choice, reply: ModelReply): string {
  const cut = cutIn({ ...reply, ...choice, otherChoices: [] })?.cut;
  if (cut) return FINISH_REASONS[cut];
  if (reply.error) return 'error';
  return choice.toolCalls.length > 0 ? 'tool_call' : 'stop';
}

export const outputMessages = (reply: ModelReply): JsonObject[] =>
  [reply, ...reply.otherChoices]
    .map((choice) => ({ choice, parts: partsOf(choice) }))
    .filter(({ choice, parts }) => parts.length > 0 || choice.finishReason)
    .map(({ choice, parts }) => ({ role: 'assistant', parts, finish_reason: finishReasonOf(choice, reply) }));
