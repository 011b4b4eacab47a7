import {
  describeRule,
  meetsRule,
  passNote,
  sumOfScores,
  type Verdict,
} from '../../../src/analysis/verdicts/read-verdict.ts';
import { whyNothingWasRead } from '../../../src/apps/line-chat-maker/analysis/reply-as-read.ts';
import type { Review } from '../../../src/apps/line-chat-maker/analysis/writing/drafts.ts';
import { findBreakage, repairVerdict } from '../../../src/apps/line-chat-maker/analysis/writing/verdict-repair.ts';
import { answered } from '../../../src/providers/calls.ts';
import { CallLine } from '../../run/CallLine.tsx';
import { textFrom } from '../../run/notes/source.ts';
import { Scorecard } from '../../run/Scorecard.tsx';
import type { ViewProps } from '../../shared/app-views.ts';
import { Card, Figures, Fold, Tag } from '../../shared/components.tsx';
import { LongText } from '../../shared/LongText.tsx';
import { t, tr } from '../../shared/language.ts';
import { href } from '../../shared/router.ts';
import { MarkdownView } from '../../shared/text/MarkdownView.tsx';
import { useAppRun } from './context.ts';
import { feedbackAsMarkdown } from './feedback.ts';
import { ScrollTarget } from './Place.tsx';

const AROUND = 120;

function Breakage({ reply }: { reply: string }) {
  const { at, cause } = findBreakage(reply);
  return (
    <>
      <p class="note error">
        {t(`The app could not read this reply: ${cause.en}.`, `應用程式讀不懂這則回覆，${cause.zh}。`)}
      </p>
      {at !== null && (
        <pre class="text">
          {reply.slice(Math.max(0, at - AROUND), at)}
          <mark>{t('◀ it breaks here ▶', '◀ 在這裡壞掉 ▶')}</mark>
          {reply.slice(at, at + AROUND)}
        </pre>
      )}
      <Fold title={t('The whole reply', '完整回覆')}>
        <LongText text={reply} />
      </Fold>
    </>
  );
}

const outcome = (pass: boolean) => (pass ? t('Pass', '通過') : t('Reject', '退件'));

function VerdictView({ verdict, review: { rule } }: { verdict: Verdict; review: Review }) {
  const [actual, note] = [sumOfScores(verdict), passNote(verdict)];
  return (
    <div class="columns">
      <div class="stack tight">
        <Scorecard verdict={verdict} rule={rule} />
        {actual !== null && actual !== verdict.total && (
          <p class="note warning">{t(`The scores add up to ${actual}.`, `各項加起來是 ${actual} 分。`)}</p>
        )}
        {note && <p class="note warning">{tr(note)}</p>}
      </div>
      {verdict.feedback && <MarkdownView text={verdict.feedback} source={feedbackAsMarkdown(verdict)} preview={900} />}
    </div>
  );
}

function ReviewView({ review }: { review: Review }) {
  const { call, verdict, rule, unheard } = review;
  const noText = unheard ? whyNothingWasRead(call) : null;
  const repaired = unheard && answered(call) ? repairVerdict(call.reply.text) : null;
  const scored = verdict ?? repaired;
  const { id, run } = useAppRun();
  const draft = run.writings.flatMap(({ drafts }) => drafts).findIndex((one) => one.review === review) + 1;
  return (
    <>
      <div class="row">
        <CallLine call={call} />
        {draft > 0 && (
          <a class="button quiet" href={href('run', id, 'writer', draft)}>
            {t(`See draft ${draft}`, `查看第 ${draft} 稿`)}
          </a>
        )}
      </div>
      <Figures
        figures={[
          [
            t('The app concluded', '應用程式的結論'),
            verdict ? outcome(verdict.pass) : unheard ? t('Accepted without a review', '未經評審就放行') : '–',
          ],
          [
            repaired ? t('The repaired scores say', '修復後的分數顯示') : t('The scores say', '分數顯示'),
            scored && rule ? outcome(meetsRule(scored, rule)) : '–',
          ],
          [t("This call's pass line", '這次呼叫的及格線'), rule ? tr(describeRule(rule)) : t('Not stated', '沒有寫明')],
        ]}
      />
      {unheard && (noText ? <p class="note error">{tr(noText)}</p> : <Breakage reply={call.reply.text} />)}
      {repaired && (
        <h3>
          <Tag tone="warning">{t('Repaired', '已修復')}</Tag>{' '}
          {t('The app never saw this verdict.', '應用程式沒有看到這份判決。')}
        </h3>
      )}
      {scored && <VerdictView verdict={scored} review={review} />}
    </>
  );
}

export function Critic({ item }: ViewProps) {
  const { reviews } = useAppRun().run;
  if (reviews.length === 0)
    return <p class="note">{t('The critic was not called in this run.', '這次跑程沒有呼叫評審。')}</p>;
  return (
    <>
      {reviews.map((review, position) => (
        <ScrollTarget key={review.call.index} isNamed={item === String(position + 1)}>
          <Card {...textFrom(review.call, 'reply')} title={t(`Review ${position + 1}`, `第 ${position + 1} 次評審`)}>
            <ReviewView review={review} />
          </Card>
        </ScrollTarget>
      ))}
    </>
  );
}
