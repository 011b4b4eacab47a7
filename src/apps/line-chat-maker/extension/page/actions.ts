import { nextId, now } from '../../../../capture/clock.ts';
import type { PageAction, PageEvent } from '../../../../extension/protocol/events.ts';
import type { PageLink } from '../../../../extension/protocol/hooks.ts';
import { newPageAction, watchPauses } from '../../../../extension/protocol/page-actions.ts';
import { PLAIN_CALLS } from '../../../../model/recording.ts';
import { MAX_BODY_BYTES } from '../../../../util/limits.ts';
import { type AppActionKind, actionStartedBy, isAppBusy } from '../../constants.ts';
import { markOfScreenplay } from '../screenplay-fingerprint.ts';
import { chatMark, draftId, element, fieldValue } from './app-state.ts';

/** Follows what the user asks the app to do. Each action announces itself with a log row before its first fetch. */
export class Actions {
  /** The action that the app is busy with. */
  running: PageAction | null = null;

  onEnd: (action: PageAction) => void = () => {};
  /** Called before anything of a new action is reported. */
  beforeBegin = () => {};
  readonly #link: PageLink;
  readonly #observer = new MutationObserver((records) => this.#read(records));
  #latest: PageAction | null = null;
  /** Whether the log's last row is one with which the app reports success. */
  #isDone = false;
  readonly #goingOn = watchPauses();

  constructor(link: PageLink) {
    this.#link = link;
  }

  watchApp(): void {
    const [log, stop] = [element('log'), element('stop')];
    if (log) this.#observer.observe(log, { childList: true });
    if (stop) this.#observer.observe(stop, { attributeFilter: ['hidden'] });
    // In the capture phase, because the app empties the input as soon as it sees the file.
    addEventListener('change', ({ target }) => target === element('gridFile') && this.#upload(), true);
  }

  latest(): PageAction | null {
    // The first fetch leaves before the observer is called.
    this.#read(this.#observer.takeRecords());
    return this.#latest;
  }

  forCall(): PageAction {
    const plain = this.#goingOn(this.latest());
    // A real call is recorded even where it follows a replay that was ended in mid-action.
    return (this.running?.replayed ? null : this.running) ?? plain ?? this.#begin(PLAIN_CALLS);
  }

  #send(event: PageEvent): void {
    if (this.#link.isRecording) this.#link.send(event);
  }

  #begin(kind: AppActionKind | typeof PLAIN_CALLS): PageAction {
    if (kind !== PLAIN_CALLS) this.beforeBegin();
    this.#link.showDraft(draftId());
    this.#latest = newPageAction(kind, {
      draftId: draftId(),
      topic: fieldValue('topic').trim() || (kind === PLAIN_CALLS ? document.title : ''),
      screenplayLines: markOfScreenplay(fieldValue('screenplay')),
      chat: chatMark(),
      replayed: this.#link.mode === 'replay',
    });
    return this.#latest;
  }

  #read(records: MutationRecord[]): void {
    for (const row of records.flatMap(({ addedNodes }) => [...addedNodes])) {
      const text = `${(row as Element).className ?? ''}|${row.textContent}`;
      const kind = actionStartedBy(text);
      if (kind) {
        this.#end();
        this.running = this.#begin(kind);
      }
      this.#isDone = text.startsWith('done|');
      if (this.#latest) this.#send({ type: 'log', action: this.#latest, id: nextId(), at: now(), text });
      if (kind === 'build') this.#sendScreenplay();
    }
    if (this.running && !isAppBusy(document)) this.#end();
  }

  #end(): void {
    const ended = this.running;
    if (!ended) return;
    if (ended.kind === 'write' && this.#hasWritten(ended)) this.#sendScreenplay();
    this.running = null;
    this.onEnd(ended);
  }

  /** A write that fails leaves the draft's earlier screenplay in the box, which is not its result. */
  #hasWritten({ screenplayLines }: PageAction): boolean {
    return this.#isDone || String(markOfScreenplay(fieldValue('screenplay'))) !== String(screenplayLines);
  }

  #sendScreenplay(): void {
    if (this.running)
      this.#send({ type: 'screenplay', action: this.running, at: now(), text: fieldValue('screenplay') });
  }

  #upload(): void {
    const file = element<HTMLInputElement>('gridFile')?.files?.[0];
    if (!file || file.size > MAX_BODY_BYTES) return;
    const action = this.#begin('upload');
    this.#link.expect(
      file.arrayBuffer().then(
        (buffer) => this.#send({ type: 'upload', action, body: new Uint8Array(buffer) }),
        () => {},
      ),
    );
  }
}
