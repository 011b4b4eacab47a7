import { existsSync } from 'node:fs';
import {
  answeredTrials,
  type Bench,
  isRerun,
  type Question,
  questionKey,
  questionsOf,
  withTrials,
} from '../../experiments/bench.ts';
import { requestFor } from '../../experiments/requests.ts';
import { partsOf } from '../../providers/writing/request.ts';
import { sameJson } from '../../util/json.ts';
import { loadBench } from '../files.ts';

function questionOf(bench: Bench, trial: Question) {
  if (!questionsOf(bench).flat().map(questionKey).includes(questionKey(trial))) return null;
  const request = requestFor(bench, trial);
  return [isRerun(bench), request.api, partsOf(request)];
}

/** Resumes from the file at `out`, if it exists. The plan may change, except for requests that already have a reply. */
export async function resumeBench(fresh: Bench, out: string | undefined): Promise<Bench> {
  if (!out || !existsSync(out)) return fresh;
  const earlier = await loadBench(out);
  const trials = answeredTrials(earlier);
  const oneOfEach = [...new Map(trials.map((trial) => [questionKey(trial), trial])).values()];
  if (!oneOfEach.every((trial) => sameJson(questionOf(earlier, trial), questionOf(fresh, trial)))) {
    const held = isRerun(earlier) ? 'replies to another call or change' : 'a bench of other prompts, cases or model';
    throw new Error(`${out}: It holds ${held}. Choose another --out.`);
  }
  return withTrials({ ...fresh, id: earlier.id, at: earlier.at, changedAt: Date.now() }, trials);
}
