export type Language = 'en' | 'zh';

/** A sentence in both languages. They stand side by side so that neither can be forgotten. */
export type Text = Record<Language, string>;

export const say = (en: string, zh: string): Text => ({ en, zh });

const joining =
  (between: Text) =>
  (parts: Text[]): Text =>
    say(parts.map(({ en }) => en).join(between.en), parts.map(({ zh }) => zh).join(between.zh));

/** Sentences, one after another. Chinese puts no space between them. */
export const paragraph = joining(say(' ', ''));
export const clauses = joining(say('; ', '；'));

export const languageOf = (locale: string): Language => (/^zh\b/i.test(locale) ? 'zh' : 'en');

/** A failure that the user can act on: it is shown as it is, with no stack trace. */
export class UserError extends Error {
  readonly text: Text;

  constructor(en: string, zh: string) {
    super(en);
    this.text = say(en, zh);
  }
}

export function explain(error: unknown): Text {
  if (error instanceof UserError) return error.text;
  const message = error instanceof Error ? error.message || error.name : String(error);
  return say(message, message);
}

/** Formats a number. Small whole numbers avoid `toLocaleString`, whose first use costs a command 20 ms. */
export const count = (value: number): string =>
  Number.isSafeInteger(value) ? String(value).replace(/\B(?=(\d{3})+$)/g, ',') : value.toLocaleString('en-US');

export const plural = (value: number, noun: string): string => `${count(value)} ${noun}${value === 1 ? '' : 's'}`;

/** One line of at most `length` characters. */
export function excerpt(text: string, length: number): string {
  const characters = [
    ...text
      .slice(0, length * 8)
      .replace(/\s+/g, ' ')
      .trim(),
  ];
  return characters.length > length ? `${characters.slice(0, length).join('')}…` : characters.join('');
}
