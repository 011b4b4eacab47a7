import { looksRandom, secrecyOf } from './key-heuristics.ts';

function holdsKey(name: string, value: string): boolean {
  const secrecy = secrecyOf(name);
  // `PWD` and `GOOGLE_APPLICATION_CREDENTIALS` hold paths.
  if (!secrecy || /^(~|\.{0,2})\/.*[./]|^[a-z]:\\/i.test(value) || /^(OLD)?PWD$/.test(name)) return false;
  return secrecy === 'sure' || looksRandom(value);
}

type Variables = Record<string, string | undefined>;

const keyEntries = (variables: Variables): [name: string, value: string][] =>
  Object.entries(variables).flatMap(([name, value]) => (value && holdsKey(name, value) ? [[name, value]] : []));

/** The values of variables such as `OPENAI_API_KEY` and `HF_TOKEN`. */
export const keysInEnvironment = (variables: Variables): string[] => keyEntries(variables).map(([, value]) => value);

/** The names of the same variables. */
export const keyVariablesIn = (variables: Variables): string[] => keyEntries(variables).map(([name]) => name);
