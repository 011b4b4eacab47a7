import { answeredTrials, apiOf, type Bench, type BenchPlan } from '../../src/experiments/bench.ts';
import { host } from '../host/host.ts';
import { t } from '../shared/language.ts';

const OLLAMA_PORT = /^https?:\/\/[^/]+:11434(\/|$)/i;

export const isOllama = (plan: BenchPlan): boolean => apiOf(plan) === 'ollama' || OLLAMA_PORT.test(plan.baseUrl);

/** Its 403 has no body, and a browser may show it only as a network failure. */
export const isRefusedByOllama = (bench: Bench): boolean =>
  isOllama(bench) &&
  answeredTrials(bench).length === 0 &&
  /\b403\b|fetch/i.test(bench.halt?.en ?? bench.trials.at(-1)?.error ?? '');

/** Only for a host that sends its calls from the page. */
export const OllamaHint = () =>
  host.allowHost && (
    <p class="note">
      {t(
        'By default Ollama refuses calls from an extension, with a 403. Start it with ',
        'Ollama 預設會以 403 拒絕來自擴充功能的呼叫。啟動時請設定 ',
      )}
      <code>OLLAMA_ORIGINS={location.origin}</code>
    </p>
  );
