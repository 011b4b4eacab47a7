import type { JournalCall } from '../../formats/journal/read.ts';
import type { JsonObject } from '../../util/json.ts';

/** A run that this process is recording, as a viewer follows it. Its ended calls are read from its file. */
export interface LiveRun {
  /** The keys of the journal's header, with the id that the run's file has or will have. */
  readonly header: JsonObject;
  /** Undefined until the first call has ended. */
  readonly file: string | undefined;
  /** When each call began that is not in the file yet. */
  readonly openCallTimes: number[];
  maskedOpenCalls(): JournalCall[];
}
