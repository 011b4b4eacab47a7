import { MAX_BODY_BYTES } from '../../core/limits.ts';
import type { ActionKind } from '../../core/recording/types.ts';
import { actionStartedBy, isAppBusy } from '../../profiles/line-chat-maker/app.ts';
import type { PageAction, PageEvent } from '../protocol/events.ts';
import { chatMark, draftId, element, fieldValue, isApp } from './app-state.ts';
import { type Link, nextId, now } from './link.ts';

/** Outside the app, a pause this long between calls starts a new action, where the user can split the run. */
const PAUSE_MS = 30_000;

/** Follows what the user asks the app to do. Each action announces itself with a log row before its first fetch. */
export class Actions {
  /** The action that the app is busy with. */
  running: PageAction | null = null;

  onEnd: (action: PageAction) => void = () => {};
  /** Called before anything of a new action is reported. */
  beforeBegin = () => {};
  readonly #link: Link;
  readonly #observer = new MutationObserver((records) => this.#read(records));
  #latest: PageAction | null = null;
  #lastCallAt = 0;

  constructor(link: Link) {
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
    const latest = this.latest();
    const continues = latest?.kind === 'calls' && !latest.replayed && now() - this.#lastCallAt < PAUSE_MS;
    this.#lastCallAt = now();
    // A real call is recorded even where it follows a replay that was ended in mid-action.
    return (this.running?.replayed ? null : this.running) ?? (continues ? latest : this.#begin('calls'));
  }

  #send(event: PageEvent): void {
    if (this.#link.mode === 'record') this.#link.send(event);
  }

  #begin(kind: ActionKind): PageAction {
    if (kind !== 'calls') this.beforeBegin();
    const inApp = isApp();
    const topic = (inApp ? fieldValue('topic').trim() : '') || (kind === 'calls' ? document.title : '');
    const hasScreenplay = inApp && fieldValue('screenplay').trim() !== '';
    this.#latest = {
      id: nextId(),
      kind,
      at: now(),
      draftId: inApp ? draftId() : '',
      topic,
      hasScreenplay,
      chat: inApp ? chatMark() : null,
      replayed: this.#link.mode === 'replay',
    };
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
      if (this.#latest) this.#send({ type: 'log', action: this.#latest, id: nextId(), at: now(), text });
      if (kind === 'build') this.#sendScreenplay();
    }
    if (this.running && !isAppBusy(document)) this.#end();
  }

  #end(): void {
    const ended = this.running;
    if (!ended) return;
    if (ended.kind === 'write') this.#sendScreenplay();
    this.running = null;
    this.onEnd(ended);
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
