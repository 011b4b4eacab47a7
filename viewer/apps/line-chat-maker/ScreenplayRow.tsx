import { quoteOf } from '../../../src/apps/line-chat-maker/analysis/screenplay/bubbles.ts';
import type { BuildRow, LineOutcome } from '../../../src/apps/line-chat-maker/analysis/screenplay/builds.ts';
import { lineOf, messageOf, writtenAs } from '../../../src/apps/line-chat-maker/analysis/screenplay/wording.ts';
import type { Call } from '../../../src/model/call.ts';
import { say, type Text } from '../../../src/util/text.ts';
import { diffWords } from '../../../src/util/text-diff.ts';
import { rowFrom } from '../../run/notes/source.ts';
import { Tag, type Tone } from '../../shared/components.tsx';
import { HighlightedText } from '../../shared/highlights.tsx';
import { t, tr } from '../../shared/language.ts';

export const MARKS: Partial<Record<LineOutcome, { sign: string; name: Text; tone: Tone }>> = {
  lost: { sign: '−', name: say('Lost', '遺失'), tone: 'error' },
  added: { sign: '+', name: say('Added', '多出'), tone: 'warning' },
  changed: { sign: '≠', name: say('Changed', '改動'), tone: 'warning' },
  unsure: { sign: '?', name: say('Unsure', '不確定'), tone: 'plain' },
  unreached: { sign: '…', name: say('Not reached', '還沒做到'), tone: 'plain' },
  other: { sign: '○', name: say('Not from this build', '不是這次寫的'), tone: 'plain' },
};

const WAYS: Record<BuildRow['ways'][number], Text> = {
  skipped: say('never sent', '從未送出'),
  refused: say('dropped by the app', '被應用程式丟掉'),
  removed: say('written, then left out', '寫入後又被拿掉'),
  words: say('different words', '文字不同'),
  speaker: say('different speaker', '說話者不同'),
};

/** One side of a reworded line, with what the other side lacks marked. */
function Reworded({ row, side }: { row: BuildRow; side: 'line' | 'message' }) {
  return (
    <>
      {diffWords(lineOf(row), messageOf(row)).map((block, position) => {
        if ('same' in block) return block.same;
        if (side === 'line') return block.removed && <del key={position}>{block.removed}</del>;
        return block.added && <ins key={position}>{block.added}</ins>;
      })}
    </>
  );
}

function Lines({ row }: { row: BuildRow }) {
  const isReworded = row.ways.includes('words');
  return (
    <>
      {row.cues.slice(0, isReworded ? 1 : undefined).map(({ speaker, words }, position) => (
        <p key={position}>
          {speaker && <b>{speaker} </b>}
          {isReworded ? <Reworded row={row} side="line" /> : <HighlightedText text={words.replaceAll('**', '')} />}
        </p>
      ))}
    </>
  );
}

function Messages({ row }: { row: BuildRow }) {
  const isReworded = row.ways.includes('words');
  return (
    <>
      {row.bubbles.slice(0, isReworded ? 1 : undefined).map((bubble) => (
        <p key={bubble.at}>
          {bubble.kind !== 'divider' && <b>{bubble.speaker ?? t('(self)', '（自己）')} </b>}
          {quoteOf(bubble.message) && <q>{quoteOf(bubble.message)}</q>}
          {isReworded ? <Reworded row={row} side="message" /> : <HighlightedText text={writtenAs(bubble)} />}
        </p>
      ))}
    </>
  );
}

/** By its line of the screenplay, or else its place in the chat, which later versions will number alike. */
export const nameOfRow = ({ cues, bubbles }: BuildRow): string =>
  cues[0] ? `line-${cues[0].line}` : `message-${bubbles[0]?.at}`;

interface Props {
  row: BuildRow;
  step: { number: number; address: string } | null;
  /** The build's last call, which a note on the row goes with. */
  call: Call | undefined;
  isNamed: boolean;
}

export function ScreenplayRow({ row, step, call, isNamed }: Props) {
  const mark = MARKS[row.outcome];
  const verdict = mark && (
    <p class="mark">
      <Tag tone={mark.tone}>
        <span aria-hidden="true">{mark.sign} </span>
        {tr(mark.name)}
      </Tag>
      {row.ways.map((way) => (
        <span key={way}>{tr(WAYS[way])}</span>
      ))}
      {step && <a href={step.address}>{t(`Step ${step.number}`, `第 ${step.number} 步`)}</a>}
    </p>
  );
  return (
    <tr data-outcome={row.outcome} aria-current={isNamed || undefined} {...(call && rowFrom(call, nameOfRow(row)))}>
      <td class="line-number">{row.cues[0]?.line}</td>
      <td>
        <Lines row={row} />
        {row.cues.length === 0 && verdict}
      </td>
      <td>
        <Messages row={row} />
        {row.cues.length > 0 && verdict}
      </td>
    </tr>
  );
}
