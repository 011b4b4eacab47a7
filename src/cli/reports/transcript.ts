import type { ShownCall, ShownMessage } from '../../analysis/overview/transcript.ts';
import { count, plural } from '../../util/text.ts';
import { seconds } from '../output.ts';

/** Gives the lines of one recorded text. */
type Block = (text: string) => string[];

/** Recorded text is indented further than any heading, so it cannot pass for one. */
const indented: Block = (text) => (text ? text.split(/\r?\n/).map((line) => line && `    ${line}`) : []);

/** Shows the start of a long text, and says which command prints the rest. */
export const clippedTo =
  (length: number, command: string): Block =>
  (text) => {
    if (text.length <= length) return indented(text);
    const start = text.slice(0, length).replace(/\p{Surrogate}$/u, '');
    return [...indented(start), `  … ${plural([...text.slice(start.length)].length, 'more character')}: ${command}`];
  };

function headingOf(call: ShownCall): string {
  const { index, label, roleName, model, state, status, ms, tokens, source, continues, isRetry } = call;
  return [
    label.endsWith(` ${index}`) ? label : `${label} (${index})`,
    roleName,
    model,
    state !== 'done' && state,
    status !== null && status !== 200 && `status ${status}`,
    seconds(ms),
    tokens && `${count(tokens.input)} tokens in, ${count(tokens.output)} out`,
    isRetry && 'retry',
    continues !== null && `continues call ${continues}`,
    source && `${source.file}:${source.line}`,
  ]
    .filter(Boolean)
    .join(' · ');
}

const ROLE_NAMES = new Map([
  ['tool', 'tool result'],
  ['appended', 'added to the last reply'],
]);

const nameOfRole = (role: string) => ROLE_NAMES.get(role) ?? role;

function messageLines(message: ShownMessage & { finishReason?: string }, block: Block): string[] {
  const { role, text, sameAs, reasoning, toolCalls = [], attachments = [] } = message;
  const details = [message.toolName, message.toolCallId, message.isError && 'error', message.finishReason].filter(
    Boolean,
  );
  const name = `${nameOfRole(role)}${details.length > 0 ? ` (${details.join(', ')})` : ''}`;
  return [
    ...(reasoning ? ['  reasoning:', ...block(reasoning)] : []),
    `  ${name}:${sameAs ? ` the same as in call ${sameAs.call} (${nameOfRole(sameAs.where)})` : ''}`,
    ...block(text),
    ...attachments.map(
      ({ kind, mediaType, name }) => `  attached: ${[kind, mediaType, name].filter(Boolean).join(' ')}`,
    ),
    ...toolCalls.flatMap(({ id, name, arguments: written, result }) => [
      `  calls ${name}${id && ` (${id})`}:`,
      ...block(written),
      ...(result ? ["  result of the provider's tool:", ...block(result)] : []),
    ]),
  ];
}

export function callLines(call: ShownCall, block = indented): string[] {
  const { method, url, messages, replies, error, tools, bodies } = call;
  const section = (name: string, text?: string | null) => (text ? [`  ${name}:`, ...block(text)] : []);
  return [
    headingOf(call),
    ...(tools || messages.length + replies.length === 0 ? [`  ${method} ${url}`] : []),
    ...(tools ?? []).flatMap(({ name, description, parameters }) => [
      `  tool ${name}:`,
      ...block(description),
      ...block(JSON.stringify(parameters) ?? ''),
    ]),
    ...[...messages, ...replies].flatMap((message) => messageLines(message, block)),
    ...section('request body', bodies?.request),
    ...section('response body', bodies?.response),
    ...section('error', error),
  ];
}
