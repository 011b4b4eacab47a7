import type { Recording } from '../../core/recording/types.ts';
import { hostOf } from '../../core/urls.ts';

const STAND_IN = 'crew-recorder-replay-stand-in';

/** A program may choose its provider by the keys that it finds, so these are given only where the run used them. */
const BY_HOST = {
  'azure.com': 'AZURE_OPENAI_API_KEY',
  'cerebras.ai': 'CEREBRAS_API_KEY',
  'cohere.com': 'CO_API_KEY',
  'deepseek.com': 'DEEPSEEK_API_KEY',
  'fireworks.ai': 'FIREWORKS_API_KEY',
  'groq.com': 'GROQ_API_KEY',
  'mistral.ai': 'MISTRAL_API_KEY',
  'openrouter.ai': 'OPENROUTER_API_KEY',
  'perplexity.ai': 'PERPLEXITY_API_KEY',
  'together.xyz': 'TOGETHER_API_KEY',
  'x.ai': 'XAI_API_KEY',
};

/** SDKs refuse to start without a key. */
export function standInKeys({ exchanges }: Recording, env: NodeJS.ProcessEnv): Record<string, string> {
  const hosts = [...new Set(exchanges.map(({ url }) => url))].map((url) => `.${hostOf(url)}`);
  const names = [
    'OPENAI_API_KEY',
    'GOOGLE_GENERATIVE_AI_API_KEY',
    ...(env.ANTHROPIC_AUTH_TOKEN ? [] : ['ANTHROPIC_API_KEY']),
    // Google's SDKs read either, and warn where both are set.
    ...(env.GOOGLE_API_KEY ? [] : ['GEMINI_API_KEY']),
    ...Object.entries(BY_HOST).flatMap(([domain, name]) =>
      hosts.some((host) => host.endsWith(`.${domain}`)) ? name : [],
    ),
  ];
  return Object.fromEntries(names.filter((name) => !env[name]).map((name) => [name, STAND_IN]));
}
