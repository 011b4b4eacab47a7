// Which requests of a command are stored, and what a replay does with the rest. The policy is plain data, so that the
// Python hook is handed the same one. Its patterns mean the same in both languages, and are searched without case.
import { PROMPT_KEYS } from './detect-model-call.ts';

export interface TrafficPolicy {
  /** Searched in the host name. Everything sent to a provider is stored. */
  providerHosts: string;
  /** Searched in the path, without its query or a last slash. These are stored on any host. */
  apiPaths: string;
  /** Searched in the host name and the path, joined. It is stored only for a host in `also`. */
  telemetry: string;
  /** A POST to any address is stored where its body is a JSON object with a `model` string and one of these, not empty. */
  promptKeys: string[];
  /** Searched in the host name, which has no brackets. */
  loopback: string;
  /** More hosts to store, in lower case. Each is `name`, `name:port` or `*.name`. */
  also: string[];
  /** Hosts that a replay lets through, written the same way. A stored request is answered by the replay even so. */
  allow: string[];
  /** Whether a replay lets through all that is not stored. */
  live: boolean;
}

const anyOf = (patterns: RegExp[]) => patterns.map(({ source }) => source).join('|');

const PROVIDER_HOSTS = [
  /^([\w-]+\.)?api\.openai\.com$/,
  /^api\.(anthropic|groq|deepseek|cohere|together|voyageai|replicate|sambanova|deepinfra|studio\.nebius)\.com$/,
  /^(api|codestral)\.(mistral|x|z|cohere|together|fireworks|cerebras|perplexity|moonshot|sambanova|stability|jina)\.ai$/,
  /^api\.(together\.xyz|moonshot\.cn|elevenlabs\.io|minimax\.io)$/,
  /\.(openai|cognitiveservices|services\.ai|inference\.ai|models\.ai)\.azure\.(com|us|cn)$/,
  /^(generativelanguage|([\w-]+-)?aiplatform(\.\w+\.rep)?)\.googleapis\.com$/,
  /(^|\.)bedrock(-agent)?(-runtime|-mantle)?(-fips)?\.[\w.-]+\.(amazonaws\.com|api\.aws)$/,
  /^(openrouter\.ai|ai-gateway\.vercel\.sh|gateway\.ai\.cloudflare\.com|models\.github\.ai)$/,
  /^((router|api-inference)\.huggingface\.co|integrate\.api\.nvidia\.com|dashscope(-\w+)?\.aliyuncs\.com)$/,
];

// Paths that apps have too, such as /api/chat and /v1/messages, are left to `promptKeys`.
const API_PATHS = [
  // OpenAI, and the many that copy it.
  /\/(chat\/completions|audio\/(transcriptions|translations|speech)|images\/(generations|edits|variations))$/,
  /\/(v1|openai)\/(responses|completions|embeddings|moderations|batches|files|uploads|vector_stores|assistants)(\/|$)/,
  /\/(v1|openai)\/(chat\/completions|realtime|fine_tuning|rerank)(\/|$)|\/(v1|openai)\/(models|videos|threads\/runs)$/,
  /\/(resp|batch|thread|conv|video|cntr)_[\w-]+(\/(cancel|input_items|items|messages|runs|content|files)(\/.*)?)$/,
  /\/(responses\/resp|batches\/batch|threads\/thread|videos\/video)_[\w-]+$/,
  /\/openai\/deployments\/[^/]+\//,
  // Anthropic.
  /\/v1\/messages\/(batches|count_tokens)(\/|$)/,
  // Gemini and Vertex.
  /\/(models|tunedModels|endpoints)\/[^/]+:\w*(generate|predict|embed|tokens)\w*$|:(stream)?generateContent$/,
  /\/v1(alpha|beta)\d*\/(interactions|cachedContents|batches|files|models)([/:]|$)|BidiGenerateContent/,
  // Bedrock.
  /\/model\/.+\/(converse(-stream)?|invoke(-with-(response|bidirectional)-stream)?|count-tokens)$|\/async-invoke(\/|$)/,
  // The AI SDK's Gateway, Cloudflare and Ollama.
  /\/ai\/((language|embedding|image|video)-model$|run\/@)/,
  /^\/api\/(embed|embeddings)$/,
];

const TELEMETRY = [/\/v1\/(traces|metrics|logs)(\/ingest)?$/, /^api\.anthropic\.com\/api\/.*(event_logging|metrics)/];

export const trafficPolicy = (chosen: Partial<Pick<TrafficPolicy, 'also' | 'allow' | 'live'>> = {}): TrafficPolicy => ({
  providerHosts: anyOf(PROVIDER_HOSTS),
  apiPaths: anyOf(API_PATHS),
  telemetry: anyOf(TELEMETRY),
  promptKeys: [...PROMPT_KEYS, 'message', 'tool_results', 'conversation'],
  loopback: /^((.+\.)?localhost|(::ffff:)?127(\.\d+){3}|::ffff:7f\w\w:\w+|0\.0\.0\.0|::1?)$/.source,
  also: chosen.also ?? [],
  allow: chosen.allow ?? [],
  live: chosen.live ?? false,
});

const compiled = new Map<string, RegExp>();

function matches(pattern: string, text: string): boolean {
  const expression = compiled.get(pattern) ?? new RegExp(pattern, 'i');
  compiled.set(pattern, expression);
  return expression.test(text);
}

const nameOf = ({ hostname }: URL) => hostname.toLowerCase().replace(/^\[|[\].]$/g, '');

function isListed(hosts: string[], url: URL): boolean {
  const name = nameOf(url);
  const port = url.port || (/^(https|wss):/.test(url.protocol) ? '443' : '80');
  return hosts.some((host) =>
    [name, `${name}:${port}`].some((own) => (host.startsWith('*.') ? own.endsWith(host.slice(1)) : own === host)),
  );
}

function asksModel({ promptKeys }: TrafficPolicy, bodyText: string): boolean {
  try {
    const body = JSON.parse(bodyText);
    return (
      typeof body.model === 'string' && !!body.model && promptKeys.some((key) => body[key] && body[key].length !== 0)
    );
  } catch {
    return false;
  }
}

/** Whether a request is stored, as far as its address tells. Null for a POST whose body must tell. */
export function isStoredAddress(policy: TrafficPolicy, method: string, url: string): boolean | null {
  if (!URL.canParse(url)) return false;
  const parsed = new URL(url);
  const [host, path] = [nameOf(parsed), parsed.pathname.replace(/\/$/, '')];
  if (isListed(policy.also, parsed)) return true;
  if (matches(policy.telemetry, host + path)) return false;
  if (matches(policy.providerHosts, host) || matches(policy.apiPaths, path)) return true;
  return method === 'POST' ? null : false;
}

export const isStored = (policy: TrafficPolicy, method: string, url: string, bodyText = ''): boolean =>
  isStoredAddress(policy, method, url) ?? asksModel(policy, bodyText);

/** Whether a replay lets through a request, or a connection to `tcp://host:port`, that is not stored. */
export function mayPass(policy: TrafficPolicy, url: string): boolean {
  if (policy.live) return true;
  if (!URL.canParse(url)) return false;
  const parsed = new URL(url);
  return matches(policy.loopback, nameOf(parsed)) || isListed(policy.allow, parsed);
}
