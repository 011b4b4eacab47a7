/** Only the path counts: a base address can be on any host, and a query can quote any path. */
export const pathOf = (url: string): string => url.replace(/[?#].*/s, '').replace(/\/$/, '');

export const isHttpUrl = (text: string): boolean => /^https?:\/\//i.test(text) && URL.canParse(text);

export const hostOf = (url: string): string => (URL.canParse(url) ? new URL(url).hostname : '');

export const isLoopback = (host: string): boolean => /^(localhost|127\.0\.0\.1|\[::1\])$/.test(host);
