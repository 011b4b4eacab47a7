import { InvalidArgumentError, Option } from 'commander';

/** Takes `name`, `name:port`, `*.name` or a whole address, and gives it as the traffic policy writes a host. */
export function parseHost(value: string): string {
  const wildcard = value.startsWith('*.') ? '*.' : '';
  const given = value.slice(wildcard.length).replace(/^\w+:\/\//, '');
  if (!URL.canParse(`http://${given}`) || /[*,]/.test(given))
    throw new InvalidArgumentError('It must be one host, such as api.example.com, localhost:8080 or *.example.com.');
  // With a scheme that has no usual port, `:80` is kept.
  const [{ hostname }, { port }] = [new URL(`http://${given}`), new URL(`tcp://${given}`)];
  return wildcard + hostname.replace(/^\[|[\].]$/g, '') + (port && `:${port}`);
}

export const hostOption = (flag: string, description: string): Option =>
  new Option(`${flag} <host>`, `${description} (repeatable)`).argParser((value, earlier: string[] = []) => [
    ...earlier,
    parseHost(value),
  ]);
