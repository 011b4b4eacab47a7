import type { HeaderMap } from '../model/recording.ts';

export type HeaderList = [name: string, value: string][];

const SAFE_HEADERS = [
  /^(accept|content-(type|length)|date|retry-after(-ms)?|x-should-retry|x-lcm-upstream|(x-)?request-id)$/,
  /^(location|x-goog-upload-(url|status)|ai-(language-)?model-id|ai-language-model-(streaming|specification-version))$/,
  /^x-amzn-(errortype|bedrock-(input|output)-token-count)$/,
  /^openai-(beta|model|processing-ms|version)$/,
  /^x-ratelimit-(limit|remaining|reset)(-requests|-tokens)?$/,
  /^anthropic-(beta|version)$/,
  /^anthropic-(ratelimit|priority)-(requests|(input-|output-)?tokens)-(limit|remaining|reset)$/,
];

export const safeHeaders = (headers: HeaderList): HeaderMap =>
  Object.fromEntries(
    headers
      .map(([name, value]) => [name.toLowerCase(), value] as const)
      .filter(([name]) => SAFE_HEADERS.some((safe) => safe.test(name))),
  );
