// Finds the results of the tools that a hook saw fail in the requests that follow. Only their positions are stored.
import { isToolResult, OBSERVATION } from '../../analysis/threads/stated-failures.ts';
import type { ToolFailure } from '../../capture/hook/protocol.ts';
import type { Message } from '../../model/provider.ts';
import type { Exchange } from '../../model/recording.ts';
import { readCall } from '../../providers/calls.ts';
import { groupBy } from '../../util/group-by.ts';
import { asObject, parseJson } from '../../util/json.ts';

/** The texts that a result may stand for. Some APIs take only an object, so an SDK puts the text in a field. */
function textsOf({ role, text, toolName }: Message): string[] {
  if (role !== 'tool') return [text.slice(OBSERVATION.length)];
  const fields = text.startsWith('{') ? Object.values(asObject(parseJson(text))) : [];
  const [only, ...others] = fields.filter((field) => field !== toolName);
  return typeof only === 'string' && others.length === 0 ? [text, only] : [text];
}

function isOfSameCall({ toolCallId, toolName }: Message, failure: ToolFailure): boolean {
  if (toolCallId) return toolCallId === failure.toolCallId;
  // A result with no id, no name and no text could be any tool's.
  return toolName ? toolName === failure.toolName : failure.text.trim() !== '';
}

/** The text must agree too, since some providers give every tool call the same id. */
export function withFailedResults(exchange: Exchange, failures: ToolFailure[] = []): Exchange {
  if (failures.length === 0) return exchange;
  const byText = groupBy(failures, ({ text }) => text.trim());
  const hasFailed = (result: Message) =>
    textsOf(result).some((text) => byText.get(text.trim())?.some((failure) => isOfSameCall(result, failure)));
  const results = readCall({ ...exchange, status: null }, 0).request.messages.filter(isToolResult);
  const failedResults = results.flatMap((result, position) => (hasFailed(result) ? position : []));
  return failedResults.length > 0 ? { ...exchange, failedResults } : exchange;
}
