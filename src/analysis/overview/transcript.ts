// A run as plain data to read from top to bottom. It is also what `show --json` prints.
import type { Call } from '../../model/call.ts';
import { callLabel } from '../../model/call-names.ts';
import {
  type Attachment,
  type Choice,
  type Message,
  newMessage,
  type Tokens,
  type Tool,
  type ToolCall,
} from '../../model/provider.ts';
import type { CallSite, CallState } from '../../model/recording.ts';
import { type Run, roleOfCall, turnOf } from '../../model/run.ts';
import { modelOf } from '../../providers/calls.ts';
import { type RequestBody, textOf } from '../../util/bytes.ts';
import { newNumbering } from '../../util/text-ids.ts';
import { newMessagesOf } from '../handoffs/inputs.ts';
import { isInstruction } from '../threads/message-history.ts';

export interface ShownMessage {
  /** As in the request, or `appended` for what the app added to the last reply when it sent that back. */
  role: string;
  /** Empty where `sameAs` is set. */
  text: string;
  /** Where the same text is shown already. */
  sameAs?: { call: number; where: string };
  reasoning?: string;
  toolCalls?: (Pick<ToolCall, 'id' | 'name' | 'arguments'> & { result?: string })[];
  toolCallId?: string;
  toolName?: string;
  isError?: true;
  attachments?: Omit<Attachment, 'data'>[];
}

export interface ShownCall {
  index: number;
  label: string;
  roleName: string | null;
  model: string;
  method: string;
  url: string;
  state: CallState;
  status: number | null;
  ms: number;
  tokens: Tokens | null;
  source: CallSite | null;
  /** The call whose conversation this one goes on with. */
  continues: number | null;
  isRetry: boolean;
  messages: ShownMessage[];
  /** The first is the reply, and any others are further choices. */
  replies: (ShownMessage & { finishReason: string })[];
  error: string | null;
  /** Only for one call in full. */
  tools?: Tool[];
  /** For one call in full that holds no conversation: its bodies, where they are text. */
  bodies?: { request: string | null; response: string | null };
}

/** A short result, such as "ok", says more than a pointer to its twin would. */
const SHORTEST_REPEATED_RESULT = 80;

function shownMessage(role: string, message: Message | Choice): ShownMessage {
  const { text, reasoning, toolCalls, providerToolCalls = [], attachments = [] } = message;
  const tools = [
    ...providerToolCalls.map(({ id, name, arguments: written, result }) => ({ id, name, arguments: written, result })),
    ...toolCalls.map(({ id, name, arguments: written }) => ({ id, name, arguments: written })),
  ];
  const { toolCallId, toolName, isError }: Partial<Message> = message;
  return {
    role,
    text,
    ...(reasoning && { reasoning }),
    ...(tools.length > 0 && { toolCalls: tools }),
    ...(toolCallId && { toolCallId }),
    ...(toolName && { toolName }),
    ...(isError && { isError }),
    ...(attachments.length > 0 && { attachments: attachments.map(({ data: _, ...rest }) => rest) }),
  };
}

const hasContent = ({ text, reasoning, toolCalls, attachments }: ShownMessage) =>
  Boolean(text || reasoning || toolCalls || attachments);

function shownCall(run: Run, call: Call, messages: Message[]): ShownCall {
  const { index, exchange, reply } = call;
  const { method, url, state, status, ms } = exchange;
  const turn = turnOf(run, call);
  const replies = [reply, ...reply.otherChoices].map((choice) => ({
    ...shownMessage('reply', choice),
    finishReason: choice.finishReason,
  }));
  return {
    index,
    label: callLabel(call).en,
    roleName: roleOfCall(run, call)?.name.en ?? null,
    model: modelOf(call),
    method,
    url,
    state,
    status,
    ms,
    tokens: reply.usage && { input: reply.usage.input, output: reply.usage.output },
    source: exchange.stack?.[0] ?? null,
    continues: turn?.previous?.call.index ?? null,
    isRetry: turn?.isRetry ?? false,
    messages: messages.map((message) => shownMessage(message.role, message)),
    replies: replies.filter((one) => one.finishReason || hasContent(one)),
    error: reply.error?.message ?? exchange.error,
  };
}

/** What a request adds to the calls that are shown before it. */
function addedBy(run: Run, call: Call, shown: Set<Call>): Message[] {
  const { previous, appended } = turnOf(run, call) ?? {};
  const newMessages = newMessagesOf(call, turnOf(run, call));
  if (!previous) return newMessages;
  if (!shown.has(previous.call)) return call.request.messages;
  const hasNewPrompt = call.request.system !== previous.call.request.system && !newMessages.some(isInstruction);
  return [
    ...(hasNewPrompt ? call.request.messages.filter(isInstruction) : []),
    ...(appended ? [newMessage('appended', appended)] : []),
    ...newMessages,
  ];
}

/** The calls in order, with each message once. */
export function transcriptOf(run: Run, calls = run.calls): ShownCall[] {
  const [shown, numberOf] = [new Set(calls), newNumbering()];
  const firstPlaces = new Map<number, { call: number; where: string }>();
  return calls.map((call) => {
    const entry = shownCall(run, call, addedBy(run, call, shown));
    for (const message of [...entry.messages, ...entry.replies]) {
      const { role, text } = message;
      if (!text || (role === 'tool' && text.length < SHORTEST_REPEATED_RESULT)) continue;
      const sameAs = firstPlaces.get(numberOf(text));
      if (!sameAs) firstPlaces.set(numberOf(text), { call: call.index, where: role });
      else if (role !== 'reply') Object.assign(message, { text: '', sameAs });
    }
    return entry;
  });
}

const asText = (body: RequestBody | null) => (body === null || body instanceof Uint8Array ? null : textOf(body));

/** One call with its whole history and its tools. */
export function wholeCall(run: Run, call: Call): ShownCall {
  const { api, request, exchange } = call;
  return {
    ...shownCall(run, call, request.messages),
    tools: request.tools,
    ...(!api && { bodies: { request: asText(exchange.req), response: asText(exchange.res) } }),
  };
}
