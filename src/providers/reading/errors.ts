import type { ProviderError } from '../../model/provider.ts';
import { asDisplay, asObject, asObjects, asString, isObject, type JsonObject } from '../../util/json.ts';
import { excerpt } from '../../util/text.ts';

export const plainError = (message: string, code = ''): ProviderError => ({ message, code, failedGeneration: '' });

/** The error that one JSON value reports, in any of the shapes that providers use. */
export function errorIn(chunk: JsonObject): ProviderError | null {
  const error =
    chunk.error || asObjects(chunk.choices).find((choice) => choice.error)?.error || asObject(chunk.x_groq).error;
  if (isObject(error)) {
    // Some gateways send the key with every reply, and leave its fields blank.
    if (!Object.values(error).some(Boolean)) return null;
    return {
      message: asString(error.message) || asDisplay(error),
      code: asDisplay(error.code ?? error.status ?? error.type),
      failedGeneration: asString(error.failed_generation),
    };
  }
  if (error) return plainError(asDisplay(error));
  const { blockReason, blockReasonMessage } = asObject(chunk.promptFeedback);
  if (blockReason) {
    return plainError(
      `Prompt blocked: ${asDisplay(blockReason)} ${asString(blockReasonMessage)}`.trim(),
      asDisplay(blockReason),
    );
  }
  return null;
}

/** The best message in a body that has no `error` key, such as a gateway's HTML page. */
export function messageIn(chunk: JsonObject | undefined, body: string): string {
  const stated = asDisplay(chunk?.detail ?? chunk?.message);
  return stated || excerpt(body.slice(0, 20_000).replace(/<(style|script)\b.*?<\/\1>|<[^<>]*>/gis, ' '), 300);
}
