import { bedrockModelAt } from '../bedrock/transport.ts';

/** The model or deployment that an address names, as on Bedrock, Vertex and Azure. Empty where it names none. */
export const modelAt = (url: string): string =>
  bedrockModelAt(url) || (/\/(?:models?|deployments)\/([^/?]+?)(?::[a-zA-Z]+)?(?:[/?]|$)/.exec(url)?.[1] ?? '');
