// Shows only the part of the run that a tour stop's note is about.

import type { PlacedNote, Subject } from '../../src/analysis/overview/notes.ts';
import { inContext, passageIn, sourceOf } from '../../src/export/showcase/passage.ts';
import type { Call } from '../../src/model/call.ts';
import { CallLine } from '../run/CallLine.tsx';
import { Reply, Request } from '../run/CallView.tsx';
import { useRun } from '../run/context.ts';
import { FindingDetails } from '../run/FindingDetails.tsx';
import { Sides } from '../run/map/ArrowView.tsx';
import { graphOf } from '../run/map/graph.ts';
import { tabOf } from '../run/notes/wording.ts';
import { Overview } from '../run/Overview.tsx';
import { Fold } from '../shared/components.tsx';
import { HighlightPassages } from '../shared/highlights.tsx';
import { t, tr } from '../shared/language.ts';
import { ModelText } from '../shared/ModelText.tsx';

function Passage({ subject }: { subject: Subject & { kind: 'passage' } }) {
  const { quote, call, place = {} } = subject;
  const Excerpt = tabOf(useRun(), subject)?.rows?.Excerpt;
  if (Excerpt && call && place.row) return <Excerpt call={call} row={place.row} quote={quote} />;
  // Outside a call, the same words elsewhere in the run would be another place.
  const passage = call && passageIn(sourceOf(call, place.side), quote, place.nth);
  const side =
    passage && (place.side ?? (passageIn(call.reply, quote) ? 'reply' : passageIn(call.request, quote) && 'request'));
  const [inReply, inRequest] = [side === 'reply', side === 'request'];
  const text = passage ? inContext(passage) : quote;
  return (
    <section class="card stack tight">
      {inReply && <h2>{t('From what it answered', '節錄自它的回覆')}</h2>}
      {inRequest && <h2>{t('From what it was asked', '節錄自它收到的請求')}</h2>}
      <HighlightPassages passages={[quote]}>
        <ModelText text={text} preview={Number.POSITIVE_INFINITY} />
      </HighlightPassages>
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

export function StopSubject({ subject }: Pick<PlacedNote, 'subject'>) {
  switch (subject.kind) {
    case 'run':
      return <Overview />;
    case 'call':
      return (
        <section class="card stack tight">
          <Fold title={t('What it was asked', '它收到的請求')}>
            <Request call={subject.call} />
          </Fold>
          <h2>{t('What it answered', '它的回覆')}</h2>
          <Reply call={subject.call} />
          <CallLine call={subject.call} />
        </section>
      );
    case 'handoff':
      return <Handoff from={subject.from} to={subject.to} />;
    case 'finding':
      return (
        <section class="card stack tight tour-finding">
          <p>{tr(subject.finding.what)}</p>
          <FindingDetails finding={subject.finding} />
        </section>
      );
    case 'passage':
      return <Passage subject={subject} />;
    case 'gone':
      return <p class="note warning">{tr(subject.why)}</p>;
  }
}
