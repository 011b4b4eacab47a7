// The AI SDK tells its global integrations of each tool that throws, whether or not its telemetry is on.
import type { ToolFailure } from '../hook/protocol.ts';

const REGISTRY = 'AI_SDK_TELEMETRY_INTEGRATIONS';

interface ToolEnd {
  toolCall: { toolCallId: string; toolName: string };
  /** Version 6 has these two. */
  success?: boolean;
  error?: unknown;
  /** Version 7 has this. */
  toolOutput?: { type: string; error?: unknown };
}

/** What the SDK sends the model for a thrown value. From version 7, an error's text opens with its name. */
function textOf(error: unknown, isNamed: boolean): string {
  if (error instanceof Error) return String(isNamed ? error : error.message);
  return typeof error === 'string' ? error : JSON.stringify(error ?? undefined) || 'unknown error';
}

/** The SDK adds the program's own integrations to the list that it finds, and ignores what a listener throws. */
export function followAiSdkTools(report: (failure: ToolFailure) => void): void {
  function onEnd({ toolCall: { toolCallId, toolName }, success, error, toolOutput }: ToolEnd): void {
    if (success === false || toolOutput?.type === 'tool-error')
      report({ toolCallId, toolName, text: toolOutput ? textOf(toolOutput.error, true) : textOf(error, false) });
  }
  const earlier: unknown = Reflect.get(globalThis, REGISTRY) ?? [];
  if (!Array.isArray(earlier)) return;
  earlier.push({ onToolCallFinish: onEnd, onToolExecutionEnd: onEnd });
  // It is not enumerable, so a test runner does not take it for a global that the program leaked.
  Reflect.defineProperty(globalThis, REGISTRY, { value: earlier, writable: true, configurable: true });
}
