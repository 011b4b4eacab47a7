import { InvalidArgumentError, Option } from 'commander';

export const PROTOCOLS = ['http/protobuf', 'http/json'] as const;
export type Protocol = (typeof PROTOCOLS)[number];

export const protocolOption = (description: string): Option =>
  new Option('--protocol <protocol>', description).choices(PROTOCOLS);

/** For an option that can be given again and again. */
export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function httpUrl(value: string): string {
  if (URL.canParse(value) && /^https?:\/\//i.test(value)) return value;
  throw new InvalidArgumentError('It must be an address that starts with http:// or https://.');
}

export const wholeNumber =
  (most: number) =>
  (value: string): number => {
    if (/^\d+$/.test(value) && Number(value) >= 1 && Number(value) <= most) return Number(value);
    throw new InvalidArgumentError(`It must be a whole number from 1 to ${most}.`);
  };
