// Guesses whether a name or a value belongs to a key, or is ordinary text.

const wordsOf = (text: string) => text.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];

const isPronounceable = (word: string) =>
  word.length <= 20 && !/[^aeiouy]{5}|[aeiou]{5}/i.test(word.replace(/[cgpst]h/gi, 'h'));

/** Whether the text is made of words and numbers, such as `earnings`, `2025`, `ddr5` or `getUserName`. */
function isWordy(chunk: string): boolean {
  if (/^[0-9a-f]{16}/i.test(chunk) || /\d[a-z]+\d+[a-z]|[a-z]\d+[a-z]+\d/i.test(chunk)) return false;
  const words = wordsOf(chunk);
  const scraps = words.filter((word) => word.length < 3 || !/[aeiouy]/i.test(word));
  if (chunk.length >= 32 || (words.length > 2 && scraps.length >= 2)) return false;
  if (chunk.length >= 16 && /\d[a-z]/i.test(chunk)) return false;
  return words.every((word) => (/\d/.test(word) ? word.length <= 14 : isPronounceable(word)));
}

/** Whether a value looks generated, because much of it is neither words nor numbers. */
export function looksRandom(value: string): boolean {
  const head = value.slice(0, 256);
  if (/[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/i.test(head)) return true;
  const chunks = head.match(/[a-z0-9]+/gi) ?? [];
  const random = chunks.filter((chunk) => !isWordy(chunk)).join('').length;
  return random >= 8 && random >= 0.4 * chunks.join('').length;
}

const FILLER = new Set(
  `a access account an any anything api apikey app auth azure bearer change changeme client default demo dummy empty
  enter env example fake goes here ignore ignored insert is key llama lm lmstudio local localhost me missing mock na name
  need needed no none not nothing null ollama open openai optional pass password placeholder provided put redacted
  replace required sample set sk some something string studio test the this todo token undefined unused use used user
  true false username value vllm whatever with your`.split(/\s+/),
);

/** What local servers and examples put where a key would go: `not-needed`, `YOUR_API_KEY`, `${KEY}`, `xxxx`. */
export function isPlaceholder(value: string): boolean {
  if (/^(\[.*\]|<.*>|\$?\{.*\}|\$[A-Z_]+|[A-Z]+(_[A-Z]+)*_(KEY|TOKEN|SECRET))$/.test(value)) return true;
  return (
    /^[\w .*-]*$/.test(value) && wordsOf(value).every((word) => FILLER.has(word.toLowerCase()) || /^x+$/i.test(word))
  );
}

/**
 * Whether a key is unusual enough to mask wherever it appears. Masking `x` or `sunshine` would damage ordinary text.
 */
export function isDistinctive(key: string): boolean {
  if (/^(?:[A-Z]?[a-z]{1,12}|[A-Z]{1,12})$/.test(key) && isPronounceable(key)) return false;
  return key.length >= 8 || (key.length >= 6 && /\d/.test(key) && /\D/.test(key));
}

const SURE_NAME =
  /((api|access|secret|private|subscription|auth|licen[sc]e|account|app|master|functions)key|(access|auth|refresh|api|bearer|session|security|private)token|secret|passw(or)?d|passphrase|passcode|accesscode|authorization|credentials?)s?$/;
const POSSIBLE_NAME = /(^| )(key|token|auth|authentication|pwd|pass|jwt)$|^(code|sig|(x \w+ )?signature)$/;
const HARMLESS_NAME =
  /(idempotency|cache|websocket|partition|public|sort|routing|object|primary|foreign|page|next|continuation|cursor|sync)(key|token)$/;

/** A name such as `api_key` surely holds a key. One such as `key` or `code` possibly does. */
export function secrecyOf(name: string): 'sure' | 'possible' | null {
  const words = wordsOf(name).map((word) => word.toLowerCase());
  if (HARMLESS_NAME.test(words.join(''))) return null;
  return SURE_NAME.test(words.join('')) ? 'sure' : POSSIBLE_NAME.test(words.join(' ')) ? 'possible' : null;
}

/** Every name that `secrecyOf` knows ends in one of these. */
export const NAME_ENDINGS =
  '(?:keys?|tokens?|secrets?|pass(?:w(?:or)?d|phrase)?|pwd|code|auth(?:orization|entication)?|credentials?|sig(?:nature)?|jwt)';
