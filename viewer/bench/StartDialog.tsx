import { useMemo } from 'preact/hooks';
import { answeredTrials, type Bench, type BenchPlan, isRerun, newBench } from '../../src/experiments/bench.ts';
import { progressOf } from '../../src/experiments/progress.ts';
import { warningsBefore } from '../../src/experiments/requests.ts';
import { reviseBench } from '../../src/experiments/revise.ts';
import { explain, say, type Text } from '../../src/util/text.ts';
import { source } from '../host/host.ts';
import { ErrorMessage } from '../shared/components.tsx';
import { Dialog } from '../shared/Dialog.tsx';
import { Field } from '../shared/Field.tsx';
import { t, tr } from '../shared/language.ts';
import { go, href } from '../shared/router.ts';
import { useSessionState } from '../shared/session-state.ts';
import { saving } from '../shared/toasts.tsx';
import { CallsAndCost } from './CallsAndCost.tsx';
import { useDestination } from './Destination.tsx';
import { startBench } from './running.ts';

type Settings = Pick<BenchPlan, 'model' | 'baseUrl' | 'repeats'>;

interface Props {
  /** A stored bench is resumed. A plan's address and model are only suggestions. */
  subject: Bench | BenchPlan;
  onClose(): void;
  onBegun?(settings: Settings): void;
}

/** Returns the bench that would be run, or the reason why it cannot be. */
function prepare(subject: Bench | BenchPlan, settings: Settings): { bench?: Bench; error?: Text; warnings?: Text[] } {
  if (!Number.isInteger(settings.repeats) || settings.repeats < 1)
    return { error: say('Repeats must be a whole number, 1 or more.', '重複次數必須是 1 以上的整數。') };
  try {
    const bench = 'id' in subject ? reviseBench(subject, settings) : newBench({ ...subject, ...settings });
    return { bench, warnings: warningsBefore(bench) };
  } catch (error) {
    return { error: explain(error) };
  }
}

/** Says what the calls cost, and asks where they go. */
export function StartDialog({ subject, onClose, onBegun }: Props) {
  const { fields, tab, baseUrl, connect, problem: unreachable } = useDestination(subject);
  // The key includes the suggested values, so that input typed for one suggestion does not hide a later one.
  const form = `start ${'id' in subject ? subject.id : isRerun(subject) ? 'rerun' : 'new'} ${subject.model} ${subject.repeats}`;
  const [typedModel, setModel] = useSessionState<string | null>(`${form} model`, null);
  const [typedRepeats, setRepeats] = useSessionState(`${form} repeats`, String(subject.repeats));
  const shownModel = typedModel ?? (subject.model || (tab?.connection.model ?? ''));
  const settings = { model: shownModel.trim(), baseUrl, repeats: Number(typedRepeats) };
  const {
    bench,
    error,
    warnings = [],
  } = useMemo(() => prepare(subject, settings), [subject, ...Object.values(settings)]);
  const hasReplies = 'id' in subject && answeredTrials(subject).length > 0;

  function problem(): Text | null {
    if (unreachable) return unreachable;
    if (!settings.model && !isRerun(subject)) return say('Enter a model name.', '請填寫模型。');
    const isDone = bench && progressOf(bench).open === 0;
    return isDone
      ? say('Every call already has a reply. Increase Repeats to make more.', '每次呼叫都已有回覆，請增加重複次數。')
      : null;
  }

  const begin = () =>
    saving(async () => {
      if (!bench) return;
      if (!('id' in subject)) await source.benches.put(bench);
      go(href('bench', bench.id));
      onBegun?.(settings);
      setModel(null);
      setRepeats(null);
      void startBench(bench.id, settings, connect());
    });

  const missing = problem();
  return (
    <Dialog
      title={isRerun(subject) ? t('Try this call again', '重試這次呼叫') : t('Run the bench', '執行評測')}
      confirm={t('Begin', '開始')}
      ready={bench !== undefined && !missing}
      onConfirm={begin}
      onClose={onClose}
    >
      {bench ? <CallsAndCost bench={bench} tab={tab} /> : <ErrorMessage error={error} />}
      {fields}
      <div class="fields">
        {/* A rerun's requests name their own models. */}
        {!isRerun(subject) && <Field label={t('Model', '模型')} value={shownModel} onValue={setModel} />}
        <Field type="number" label={t('Repeats', '重複次數')} min={1} value={typedRepeats} onValue={setRepeats} />
      </div>
      {hasReplies && baseUrl !== subject.baseUrl && !unreachable && (
        <p class="note warning">
          {t(
            `The replies so far came from ${subject.baseUrl}. The new ones will be counted with them.`,
            `目前的回覆來自 ${subject.baseUrl}，新的回覆會和它們一起計算。`,
          )}
        </p>
      )}
      {warnings.map((text) => (
        <p key={text.en} class="note warning">
          {tr(text)}
        </p>
      ))}
      {missing && (
        <p class="muted" role="status">
          {tr(missing)}
        </p>
      )}
    </Dialog>
  );
}
