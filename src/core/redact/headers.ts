import type { HeaderMap } from '../recording/types.ts';

export type HeaderList = [name: string, value: string][];

const SAFE_HEADER =
  /^(accept|content-(type|length)|date|retry-after(-ms)?|x-lcm-upstream|x-request-id|openai-(model|processing-ms|version)|x-ratelimit-(limit|remaining|reset)(-requests|-tokens)?)$/;

export const safeHeaders = (headers: HeaderList): HeaderMap =>
  Object.fromEntries(
    headers.map(([name, value]) => [name.toLowerCase(), value] as const).filter(([name]) => SAFE_HEADER.test(name)),
  );
