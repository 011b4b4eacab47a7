import { emptyReply, type ModelReply } from '../../model/provider.ts';
import { asObject, asObjects, asString, type JsonObject } from '../../util/json.ts';
import { readOpenAiUsage } from '../openai-chat.ts';
import { attachmentAt } from './attachments.ts';

/** The reply of an image service: pictures, or links to them. A stream's last event has the finished one. */
export function readImageReply(chunks: JsonObject[]): ModelReply {
  const last = chunks.at(-1) ?? {};
  return {
    ...emptyReply(),
    model: asString(last.model),
    usage: readOpenAiUsage(asObject(last.usage)),
    attachments: (last.b64_json ? [last] : asObjects(last.data))
      .filter((item) => item.b64_json || item.url)
      .map((item) =>
        attachmentAt('picture', item.b64_json ? '' : asString(item.url), { data: asString(item.b64_json) }),
      ),
  };
}
