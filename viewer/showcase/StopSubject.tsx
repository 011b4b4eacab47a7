// The thing that a stop's note is about, and nothing else of the run.
import type { PlacedNote } from '../../src/analysis/notes.ts';
import { passageIn } from '../../src/export/showcase/passage.ts';
import type { Call } from '../../src/providers/calls.ts';
import { viewsOf } from '../profiles.ts';
import { CallLine } from '../run/CallLine.tsx';
import { Reply, Request } from '../run/CallView.tsx';
import { useRun } from '../run/context.ts';
import { FindingList } from '../run/FindingList.tsx';
import { Sides } from '../run/map/ArrowView.tsx';
import { graphOf } from '../run/map/graph.ts';
import { HandoffMap } from '../run/map/HandoffMap.tsx';
import { t, tr } from '../shared/language.ts';
import { ModelText } from '../shared/ModelText.tsx';
import { MarkPassages } from '../shared/marks.tsx';
import { Fold } from '../shared/parts.tsx';

/** How much is shown on each side of a passage: little enough that a phone shows it under its note. */
const CONTEXT_LENGTH = 100;

function CallParts({ call }: { call: Call }) {
  return (
    <>
      <Fold title={t('What it was asked', '它收到的請求')}>
        <Request call={call} />
      </Fold>
      <h2>{t('What it answered', '它的回應')}</h2>
      <Reply call={call} />
    </>
  );
}

/** Whole lines where they fit, so that their Markdown is still read. */
function around({ text, start, end }: { text: string; start: number; end: number }): string {
  const [before, after] = [text.slice(0, start), text.slice(end)];
  const head =
    before.length <= CONTEXT_LENGTH
      ? before
      : before.slice(-CONTEXT_LENGTH).replace(/^(?:.*\n+|\p{Surrogate})?/u, cutMark);
  const tail =
    after.length <= CONTEXT_LENGTH
      ? after
      : after.slice(0, CONTEXT_LENGTH).replace(/(?:\n+.*|\p{Surrogate})?$/u, cutMark);
  return head + text.slice(start, end) + tail;
}

const cutMark = (dropped: string): string => (dropped.includes('\n') ? '\n\n…\n\n' : '…');

function Passage({ quote, call }: { quote: string; call: Call | null }) {
  const { recording } = useRun().run;
  const inReply = call && passageIn(call.reply, quote);
  const inRequest = call && !inReply && passageIn(call.request, quote);
  const passage = inReply || inRequest || passageIn(call?.exchange ?? { ...recording, notes: [] }, quote);
  const text = passage ? around(passage) : quote;
  return (
    <section class="card stack tight">
      {inReply && <h2>{t('From what it answered', '節錄自它的回應')}</h2>}
      {inRequest && <h2>{t('From what it was asked', '節錄自它收到的請求')}</h2>}
      <MarkPassages passages={[quote]}>
        <ModelText text={text} preview={Number.POSITIVE_INFINITY} />
      </MarkPassages>
      {call && <CallLine call={call} />}
    </section>
  );
}

function Handoff({ from, to }: { from: Call; to: Call }) {
  return graphOf(useRun().run).arrows.flatMap((arrow) =>
    arrow.deliveries
      .filter((delivery) => delivery.from === from && delivery.to === to)
      .map((delivery) => <Sides key={arrow.id} arrow={arrow} delivery={delivery} />),
  );
}

function WholeRun() {
  const { Result } = viewsOf(useRun().run);
  return (
    <>
      <HandoffMap />
      {Result && <Result />}
    </>
  );
}

export function StopSubject({ subject }: Pick<PlacedNote, 'subject'>) {
  switch (subject.kind) {
    case 'run':
      return <WholeRun />;
    case 'call':
      return (
        <section class="card stack tight">
          <CallLine call={subject.call} />
          <CallParts call={subject.call} />
        </section>
      );
    case 'handoff':
      return <Handoff from={subject.from} to={subject.to} />;
    case 'finding':
      return (
        <FindingList groups={[{ rule: subject.finding.rule, members: [{ finding: subject.finding, effects: [] }] }]} />
      );
    case 'passage':
      return <Passage quote={subject.quote} call={subject.call} />;
    case 'gone':
      return <p class="note warning">{tr(subject.why)}</p>;
  }
}
