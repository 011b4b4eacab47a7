export interface ToolCall {
  id: string;
  name: string;
  /** As the model wrote them, which need not be JSON. */
  arguments: string;
  /** Set where they came as a JSON object, and not as the string that the API promises. */
  cameAsObject?: true;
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

/** Roles are `system`, `developer`, `user`, `assistant` and `tool`. Each tool result is a message of its own. */
export interface Message {
  role: string;
  text: string;
  toolCalls: ToolCall[];
  /** On a tool's result: the call that it answers. */
  toolCallId: string;
  /** On a tool's result, where the API names the tool. */
  toolName?: string;
  /** On a tool's result that the app marked as a failure. */
  isError?: true;
  reasoning?: string;
  attachments?: Attachment[];
}

export interface Tool {
  name: string;
  description: string;
  parameters: unknown;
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
  /** Set where the request's own format asks for JSON. */
  wantsJson?: { schema: unknown };
}

/** Cached tokens are part of `input`, and reasoning tokens part of `output`. */
export interface Tokens {
  input: number;
  output: number;
}

export interface ProviderError {
  message: string;
  code: string;
  /** What the model wrote, where the provider refused it as a malformed tool call. */
  failedGeneration: string;
}

export interface ModelReply {
  id?: string;
  model: string;
  text: string;
  reasoning: string;
  toolCalls: ToolCall[];
  finishReason: string;
  tokens: Tokens;
  /** Base64, one for each picture in the reply. */
  pictures: string[];
  error: ProviderError | null;
}

export const newMessage = (role: string, text: string): Message => ({ role, text, toolCalls: [], toolCallId: '' });

export const emptyReply = (): ModelReply => ({
  model: '',
  text: '',
  reasoning: '',
  toolCalls: [],
  finishReason: '',
  tokens: { input: 0, output: 0 },
  pictures: [],
  error: null,
});
