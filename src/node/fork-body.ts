// Cloning a Response tees its body, and a program can tell a plain tee from no recorder: its cancel waits for our copy,
// an abort closes its copy cleanly, and it may exit on a chunk that we have yet to see. This tee has none of that.

const { ReadableStream, setImmediate } = globalThis;

type Stream = ReadableStream<Uint8Array>;

const setMethod = (stream: Stream, name: keyof Stream, value: unknown) =>
  Object.defineProperty(stream, name, { value, configurable: true, writable: true });

export type Fork = (source: Stream) => [Stream, Stream];

/** Makes the two streams ahead of the reply. `onCancel` tells that the program gave up one that had not ended. */
export function newFork(signal: AbortSignal | null | undefined, onCancel: () => void): Fork {
  let reader: ReadableStreamDefaultReader<Uint8Array>;
  let theirs: ReadableByteStreamController | undefined;
  let ours: ReadableStreamDefaultController<Uint8Array> | undefined;
  let isReading = false;
  let isOver = false;

  function pass(next: ReadableStreamReadResult<Uint8Array>): void {
    isReading = false;
    if (next.done) {
      isOver = true;
      ours?.close();
      theirs?.close();
      theirs?.byobRequest?.respond(0);
      return;
    }
    if (next.value.length === 0) {
      pull();
      return;
    }
    ours?.enqueue(next.value);
    // A byte stream takes the buffer away from whoever gives it.
    theirs?.enqueue(new Uint8Array(next.value));
  }
  function fail(error: unknown): void {
    isOver = true;
    ours?.error(error);
    theirs?.error(error);
  }
  function pull(): void {
    if (!isReading) reader.read().then(pass).catch(fail);
    isReading = true;
  }
  function cancel(reason: unknown): void {
    theirs = undefined;
    // One more turn takes in what has already arrived, such as the body of a 429.
    setImmediate(() => {
      if (isOver) return;
      onCancel();
      reader.cancel(reason).catch(() => {});
    });
  }

  const program = new ReadableStream({
    type: 'bytes',
    start(given) {
      theirs = given;
    },
    pull,
    cancel,
  });
  const copy = new ReadableStream<Uint8Array>(
    {
      start(given) {
        ours = given;
      },
      pull,
      cancel() {
        ours = undefined;
      },
    },
    { highWaterMark: 0 },
  );
  // On an abort, fetch fails the stream that it made and cancels the one that the Response has, which is now this one.
  if (signal) {
    setMethod(program, 'cancel', async (reason: unknown) => {
      Reflect.deleteProperty(program, 'cancel');
      if (signal.aborted) theirs?.error(reason);
      else await program.cancel(reason);
    });
  }
  return (source) => {
    reader = source.getReader();
    reader.closed.catch(fail);
    return [program, copy];
  };
}

/** Has the next clone of `response` use our tee. */
export function forkOnClone({ body }: Response, fork: Fork): void {
  if (body) setMethod(body, 'tee', () => fork(body));
}
