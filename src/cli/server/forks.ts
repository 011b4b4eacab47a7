// The viewer's forks. They run one at a time, and only ever run the command that was given on the command line.
import type { ForkProgress, ReplyTo, RequestOf } from '../../formats/viewer-api.ts';
import { keysInEnvironment } from '../../masking/environment.ts';
import { keyMask } from '../../masking/key-mask.ts';
import { say, type Text, UserError } from '../../util/text.ts';
import { shellWord } from '../output.ts';
import type { ForkJob } from './fork-job.ts';

const NO_COMMAND = say(
  'This viewer was started without a command, so it has nothing to run.',
  '這個檢視器啟動時沒有指定指令，所以無法執行。',
);
const STILL_RECORDING = say(
  'The command is still being recorded. It can be forked once it has ended.',
  '指令還在錄製中，結束之後才能分支。',
);
const BUSY = say('Another fork is running. Wait for it, or stop it.', '另一個分支正在執行，請等它結束或先停止。');

/** The command that a fork runs, and the `--ignore` patterns for its requests. */
export type ForkProgram = Pick<ForkJob, 'command' | 'ignore'>;

export class Forks {
  readonly #program: ForkProgram;
  readonly #isRecording: () => boolean;
  #latest: ForkProgress | null = null;
  /** Set while a fork runs. */
  #stopper: AbortController | undefined;

  constructor(program: ForkProgram, isRecording: () => boolean) {
    this.#program = program;
    this.#isRecording = isRecording;
  }

  get #refusal(): Text | null {
    if (this.#program.command.length === 0) return NO_COMMAND;
    if (this.#isRecording()) return STILL_RECORDING;
    return this.#stopper ? BUSY : null;
  }

  get status(): ReplyTo<'forks'> {
    const command = keyMask(keysInEnvironment(process.env)).text(this.#program.command.map(shellWord).join(' '));
    return { command: command || null, refusal: this.#refusal, latest: this.#latest };
  }

  async start(job: Omit<ForkJob, keyof ForkProgram | 'signal'>, request: RequestOf<'startFork'>): Promise<void> {
    const refusal = this.#refusal;
    if (refusal) throw new UserError(refusal.en, refusal.zh);
    this.#stopper = new AbortController();
    const { signal } = this.#stopper;
    const release = () => {
      this.#stopper = undefined;
    };
    try {
      // The replay and the analysis are slow to load, and most viewers never fork.
      const { startFork } = await import('./fork-job.ts');
      const { progress, ended } = await startFork({ ...job, ...this.#program, signal }, request);
      this.#latest = progress;
      void ended.then(release);
    } catch (error) {
      release();
      throw error;
    }
  }

  stop(): void {
    this.#stopper?.abort();
  }
}
