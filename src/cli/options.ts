import { InvalidArgumentError, Option } from 'commander';
import { isHttpUrl } from '../util/urls.ts';

export const PROTOCOLS = ['http/protobuf', 'http/json'] as const;
export type Protocol = (typeof PROTOCOLS)[number];

export const protocolOption = (description: string): Option =>
  new Option('--protocol <protocol>', description).choices(PROTOCOLS);

/** Reads an OTLP variable. The one for traces takes precedence over the general one. */
export const otlpSetting = (name: string): string | undefined =>
  process.env[`OTEL_EXPORTER_OTLP_TRACES_${name}`] || process.env[`OTEL_EXPORTER_OTLP_${name}`];

/** Collects the values of an option that can be repeated. */
export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function httpUrl(value: string): string {
  if (isHttpUrl(value)) return value;
  throw new InvalidArgumentError('It must be an address that starts with http:// or https://.');
}

export const wholeNumber =
  (most: number) =>
  (value: string): number => {
    if (/^\d+$/.test(value) && Number(value) >= 1 && Number(value) <= most) return Number(value);
    throw new InvalidArgumentError(`It must be a whole number from 1 to ${most}.`);
  };
