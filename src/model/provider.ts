import type { Bytes } from '../util/bytes.ts';
import type { JsonObject } from '../util/json.ts';
import type { HeaderMap } from './recording.ts';

/** The name of a wire format, on any host, such as `openai-chat`. `APIS` in src/providers lists them. */
export type Api = string;

/** How to read and write one API. Every value in a body can be missing or of any type. */
export interface Provider {
  api: Api;
  /** Given for an API whose calls are no conversation. */
  endpoint?: 'embeddings';
  /** Tested against the address without its query. */
  path: RegExp;
  /** Given where other services use the same path, so that only the body can tell. */
  isRequest?(body: JsonObject, url: string): boolean;
  readRequest(body: JsonObject, url: string, headers?: HeaderMap): ModelRequest;
  /** The JSON values in a binary stream. It gives none for any other body, which is then read as text. */
  decodeStream?(body: Bytes): JsonObject[];
  /** Whether a JSON value is a reply in this API, or a piece of one. */
  isReply(chunk: JsonObject): boolean;
  /** A plain reply is a stream of one chunk. An `error` key in any chunk is read for every provider. */
  readReply(chunks: JsonObject[]): ModelReply;
  /** Whether a stream holds its finish. */
  isFinished(chunks: JsonObject[]): boolean;
  /** The headers that a call needs, with `$API_KEY` for the key. */
  headers: Record<string, string>;
  /** Absent for an API that is only read. */
  writer?: Writer;
}

/** A request that can be sent. It is plain JSON, and holds no key. */
export interface ApiRequest {
  api: Api;
  /** The recorded address, or a bare path for a fresh request. Its host is never called: see `addressesFor`. */
  url: string;
  body: JsonObject;
  /** Recorded headers that change what the API does, such as `anthropic-beta`. */
  headers?: Record<string, string> | undefined;
}

export type JsonPath = (string | number)[];

/** Where a body holds one text of a message. */
export interface TextPlace {
  role: string;
  path: JsonPath;
}

/** How to build a request in one API. */
export interface Writer {
  /** The end of the path, which a base address lacks. */
  endpoint: RegExp;
  /** What stands between a bare host and the endpoint. */
  version: string;
  modelInPath?: RegExp;
  /** The header that names the model, where neither the body nor the path does. */
  modelHeader?: string;
  /** Where to send a recorded request, if its own address would answer with a binary stream. */
  addressToSend?(url: string): string;
  /** The keys that hold the prompt and the messages. All others but the model and the tools are settings. */
  contentKeys: string[];
  fresh(model: string, system: string, input: string): Omit<ApiRequest, 'api'>;
  /** An empty text removes the prompt. */
  withSystem(body: JsonObject, text: string): JsonObject;
  /** In order, and without the system prompt. */
  texts(body: JsonObject): TextPlace[];
  /** The key of the list of messages, where it is none of `messages`, `input` and `contents`. */
  messagesKey?: string;
  /** A new message, where that is not `{role, content: text}`. */
  writeMessage?(role: 'user' | 'assistant', text: string): JsonObject;
  /** Where the tools stand, if that is not always `tools`. */
  toolsPath?(body: JsonObject): [string, ...string[]];
  isOwnTool(tool: JsonObject, key: string): boolean;
  writeTools(tools: Tool[], key: string): JsonObject[];
  /**
   * Answers a request with the user's own reply, streamed if the request asks for that. Its ids are made from `id`.
   * It gives nothing for a stream that it cannot write.
   */
  writeReply?(request: ApiRequest, written: WrittenReply, id: string): WireReply | undefined;
  /** The provider never saw a written reply, so a later request that names it by id must spell it out. */
  inlineReply?(body: JsonObject, answered: JsonObject, written: WrittenReply, id: string): JsonObject;
}

/** A reply that the user wrote in a model's place. */
export interface WrittenReply {
  text: string;
  toolCalls: { name: string; arguments: JsonObject }[];
}

export interface WireReply {
  contentType: string;
  body: string;
}

export interface ToolCall {
  id: string;
  name: string;
  /** As the model wrote them, which need not be JSON. */
  arguments: string;
  /** Set where they came as a JSON object, and not as the string that the API promises. */
  cameAsObject?: true;
  /** The declared set that the tool belongs to, where it is not declared by its own name. */
  toolset?: string;
}

/** A tool that the provider ran itself, such as a web search. */
export interface ProviderToolCall extends ToolCall {
  /** Empty where the reply does not give it. */
  result: string;
}

/** A picture, a file or a sound in a message. */
export interface Attachment {
  kind: 'picture' | 'file' | 'audio';
  mediaType: string;
  /** Its file name, id or address, where it has one. */
  name: string;
  /** Base64, or empty where the message only refers to it. */
  data: string;
}

/**
 * Roles are `system`, `developer`, `user`, `assistant` and `tool`. Each tool result is a message of its own.
 * A repeated message can be one object, across requests and within one: never change it, and tell two apart by position.
 */
export interface Message {
  role: string;
  text: string;
  toolCalls: ToolCall[];
  /** The agent or person that wrote it, where the app says so. */
  name?: string;
  /** On a tool's result: the call that it answers. */
  toolCallId: string;
  /** On a tool's result, where the API names the tool. */
  toolName?: string;
  /** On a tool's result that the app marked as a failure. */
  isError?: true;
  reasoning?: string;
  attachments?: Attachment[];
  providerToolCalls?: ProviderToolCall[];
  /** The ids of parts of earlier replies that it names and does not repeat. */
  references?: string[];
}

export interface Tool {
  name: string;
  description: string;
  parameters: unknown;
  /** Set where the provider runs the tool, and the app does not. */
  providerRun?: true;
}

export interface ModelRequest {
  model: string;
  system: string;
  /** The system prompt included. An image prompt is one user message. */
  messages: Message[];
  tools: Tool[];
  toolChoice: unknown;
  /** The earlier reply that this request continues, where the provider keeps the conversation. */
  previousReplyId?: string;
  /** The conversation, kept by the provider, that this request adds to. */
  conversationId?: string;
  /** Set where the provider keeps a prompt, and maybe tools, that the request only names. */
  storedPromptId?: string;
  /** Names the unfinished reply that the model is to go on writing. */
  continuationToken?: string;
  /** Set where the request's own format asks for JSON. */
  wantsJson?: { schema: unknown };
}

/** Cached tokens are part of `input`, and reasoning tokens part of `output`. */
export interface Tokens {
  input: number;
  output: number;
}

export interface Usage extends Tokens {
  /** Of `input`, those read from the provider's cache. */
  cached: number;
  /** Of `input`, those written to it. */
  cacheWritten: number;
  /** Of `output`, those that the provider says went on reasoning. */
  reasoning: number;
}

export interface ProviderError {
  message: string;
  code: string;
  /** What the model wrote, where the provider refused it as a malformed tool call. */
  failedGeneration: string;
}

/** One answer. A request can ask for several. */
export interface Choice {
  text: string;
  reasoning: string;
  /** Set where the model reasoned and the provider withheld the words. */
  reasoningHidden?: true;
  /** Only those that the app must run. */
  toolCalls: ToolCall[];
  providerToolCalls: ProviderToolCall[];
  attachments: Attachment[];
  /** Set where the model declined. Its words, if any, are the text. */
  refused?: true;
  /** In the provider's own word. */
  finishReason: string;
}

/** Its own text and tool calls are the first choice's. */
export interface ModelReply extends Choice {
  id?: string;
  model: string;
  otherChoices: Choice[];
  /** What a call for embeddings got, in the place of any text. */
  vectors?: { count: number; dimensions: number };
  /** Its parts, by the ids that a later request can name. */
  parts?: Map<string, Message>;
  /** Null where the reply states none. */
  usage: Usage | null;
  /** `usage` for adding up, with 0 for unknown. Providers leave it to `readReply`. */
  tokens: Tokens;
  /** Base64, one for each picture among the attachments. Providers leave it to `readReply`. */
  pictures: string[];
  /** Set where the provider closed a stream before its finish. */
  endedEarly?: true;
  /** Set where the provider took the work on and answers later, or paused it for the app to continue. */
  pending?: true;
  /** What a later request sends to have the model go on writing. */
  continuationToken?: string;
  /** Set where a later call did so. That call's reply holds the whole answer. */
  continued?: true;
  error: ProviderError | null;
}

export const newMessage = (role: string, text: string): Message => ({ role, text, toolCalls: [], toolCallId: '' });

export const newUsage = (counts: Partial<Usage>): Usage => ({
  input: 0,
  output: 0,
  cached: 0,
  cacheWritten: 0,
  reasoning: 0,
  ...counts,
});

export const emptyChoice = (): Choice => ({
  text: '',
  reasoning: '',
  toolCalls: [],
  providerToolCalls: [],
  attachments: [],
  finishReason: '',
});

export const emptyReply = (): ModelReply => ({
  ...emptyChoice(),
  model: '',
  otherChoices: [],
  usage: null,
  tokens: { input: 0, output: 0 },
  pictures: [],
  error: null,
});
