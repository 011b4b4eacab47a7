// A run as a list shows it.

/** What the list shows of a run. It is derived, and made again when `stamp` no longer matches. */
export interface RunSummary {
  stamp: string;
  models: string[];
  findings: { rule: string; severity: string }[];
  messages: number | null;
  tokens: number;
  /** Set where some call stated no usage, so that `tokens` is a floor. */
  tokensUnknown?: true;
  firstWords?: string;
  unfinished?: true;
  unreadable?: true;
  /** What the trends page needs of the run. Its shape is the analysis's, which the store does not know. */
  sample?: object;
}

/** Small, so that a list never loads a body. */
export interface RunRow {
  id: string;
  name: string;
  topic: string;
  at: number;
  calls: number;
  revision: number;
  /** When the user last named or regrouped it, or took it out of the bin, which decides between the store and a file. */
  changedAt: number;
  deletedAt?: number;
  /** Set where an archive put it in the bin, which only a newer archive then undoes. */
  binnedByArchive?: true;
  summary?: RunSummary;
  /** The served viewer's server sets it while a call is under way, and for a few seconds after the run last grew. */
  isLive?: true;
}
