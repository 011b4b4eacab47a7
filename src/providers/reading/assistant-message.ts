import { type Choice, type Message, newMessage } from '../../model/provider.ts';

/** What a model wrote, as a message of the conversation. */
export const assistantMessage = ({ text, toolCalls, reasoning, attachments, providerToolCalls }: Choice): Message => ({
  ...newMessage('assistant', text),
  toolCalls,
  ...(reasoning && { reasoning }),
  ...(attachments.length > 0 && { attachments }),
  ...(providerToolCalls.length > 0 && { providerToolCalls }),
});
