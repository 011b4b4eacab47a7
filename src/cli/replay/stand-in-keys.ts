// SDKs refuse to start without a key, and a program may choose its provider by the keys that it finds. So a replay
// gives the command a stand-in for each key variable that the recorded run had, and for no other.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { Recording } from '../../model/recording.ts';
import { hostOf } from '../../util/urls.ts';

export const STAND_IN = 'crew-recorder-replay-stand-in';

const BY_DOMAIN = {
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
  'vercel.sh': 'AI_GATEWAY_API_KEY',
  'x.ai': 'XAI_API_KEY',
};

/**
 * A real key in one of these variables is replaced too, so that a program that bypasses the replay cannot spend money.
 */
const PROVIDER_KEYS = [
  ...Object.values(BY_DOMAIN),
  'ANTHROPIC_API_KEY',
  'ANTHROPIC_AUTH_TOKEN',
  'AWS_BEARER_TOKEN_BEDROCK',
  'AZURE_API_KEY',
  'AZURE_OPENAI_AD_TOKEN',
  'COHERE_API_KEY',
  'GEMINI_API_KEY',
  'GOOGLE_API_KEY',
  'GOOGLE_GENERATIVE_AI_API_KEY',
  'OPENAI_API_KEY',
];

/** A HAR or an older recording does not say which variables its run had. */
function likelyNames({ exchanges }: Recording, env: NodeJS.ProcessEnv): string[] {
  const hosts = [...new Set(exchanges.map(({ url }) => url))].map((url) => `.${hostOf(url)}`);
  // Azure's SDK refuses a key together with a sign-in by Entra ID.
  const signsInToAzure = env.AZURE_CLIENT_ID || env.AZURE_TENANT_ID || env.AZURE_OPENAI_AD_TOKEN;
  return [
    'OPENAI_API_KEY',
    'GOOGLE_GENERATIVE_AI_API_KEY',
    ...(env.ANTHROPIC_AUTH_TOKEN ? [] : ['ANTHROPIC_API_KEY']),
    // Google's SDKs read either, and warn where both are set.
    ...(env.GOOGLE_API_KEY ? [] : ['GEMINI_API_KEY']),
    ...Object.entries(BY_DOMAIN).flatMap(([domain, name]) =>
      hosts.some((host) => host.endsWith(`.${domain}`)) && !(domain === 'azure.com' && signsInToAzure) ? name : [],
    ),
  ];
}

/**
 * The variable names in the folder's .env files. A stand-in for one would stop the program from loading its own value.
 */
function namesInDotenv(folder: string): string[] {
  const files = readdirSync(folder).filter(
    (name) => /^\.env(\.|$)/.test(name) && !/example|sample|template/.test(name),
  );
  return files.flatMap((file) => {
    try {
      return readFileSync(path.join(folder, file), 'utf8').match(/(?<=^\s*(export )?)\w+(?= *= *\S)/gm) ?? [];
    } catch {
      // A virtual environment is often a folder of this name.
      return [];
    }
  });
}

export function standInKeys(recording: Recording, env: NodeJS.ProcessEnv, folder = '.'): Record<string, string> {
  const had = recording.keyVariables ?? likelyNames(recording, env);
  // The names come from a recording, which cannot be trusted, so only variables that are named like keys are set.
  const keys = had.filter((name) => /^\w*(KEY|TOKEN|SECRET)\w*$/i.test(name));
  if (keys.includes('AWS_SECRET_ACCESS_KEY')) keys.push('AWS_ACCESS_KEY_ID');
  const loadedLater = namesInDotenv(folder);
  const missing = keys.filter((name) => !env[name] && (PROVIDER_KEYS.includes(name) || !loadedLater.includes(name)));
  return Object.fromEntries([...missing, ...PROVIDER_KEYS.filter((name) => env[name])].map((name) => [name, STAND_IN]));
}
