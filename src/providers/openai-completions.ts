// OpenAI's first API, with a prompt and no messages. vLLM, llama.cpp and other servers of base models still offer it.
import { emptyChoice, emptyReply, newMessage, type Provider } from '../model/provider.ts';
import { asObjects, asString, type JsonObject } from '../util/json.ts';
import { openAiChat } from './openai-chat.ts';
import { piecesByChoice, withChoices } from './reading/choices.ts';
import { modelAt } from './reading/model-in-address.ts';

/** A list holds several prompts, or one as token ids, which cannot be read. */
function promptIn({ prompt }: JsonObject): string | null {
  const [first, ...others] = [prompt].flat();
  return typeof first === 'string' && others.length === 0 ? first : null;
}

const readChoice = (pieces: JsonObject[]) => ({
  ...emptyChoice(),
  text: pieces.map(({ text }) => asString(text)).join(''),
  finishReason: asString(pieces.findLast((piece) => piece.finish_reason)?.finish_reason),
});

export const openAiCompletions: Provider = {
  api: 'openai-completions',
  path: /\/completions$/,
  isRequest: (body) => promptIn(body) !== null,
  readRequest: (body, url) => ({
    model: asString(body.model) || modelAt(url),
    system: '',
    messages: [newMessage('user', promptIn(body) ?? '')],
    tools: [],
    toolChoice: undefined,
  }),
  isReply: openAiChat.isReply,
  readReply(chunks) {
    const { model, usage } = openAiChat.readReply(chunks);
    const choices = piecesByChoice(chunks.map(({ choices }) => asObjects(choices)));
    return withChoices({ ...emptyReply(), model, usage }, choices.map(readChoice));
  },
  isFinished: openAiChat.isFinished,
  headers: openAiChat.headers,
};
