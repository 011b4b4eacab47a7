import { type OwnPrices, RATES } from '../../model/own-prices.ts';
import type { Body } from '../../util/bytes.ts';
import { isObject } from '../../util/json.ts';
import { say, type Text } from '../../util/text.ts';
import { readUserJsonFile } from '../checks/file.ts';

interface Problem {
  place: string[];
  text: Text;
}

const MAX_RATE = 1e6;

function priceProblem(price: unknown): Problem | null {
  const problem = (place: string[], en: string, zh: string) => ({ place, text: say(en, zh) });
  if (!isObject(price))
    return problem(
      [],
      'This must be an object, such as {"input": 1, "output": 4}.',
      '這裡必須是物件，例如 {"input": 1, "output": 4}。',
    );
  for (const [key, rate] of Object.entries(price)) {
    if (!RATES.some((known) => known === key))
      return problem([key], `Unknown key. Use ${RATES.join(', ')}.`, `不認得這個鍵，請用 ${RATES.join('、')}。`);
    if (typeof rate !== 'number' || !(rate >= 0 && rate <= MAX_RATE))
      return problem(
        [key],
        'This must be a number of dollars, from 0 to 1,000,000.',
        '必須是 0 到 1,000,000 的美元金額。',
      );
  }
  const isPerCall = Object.keys(price).join() === 'call';
  if (isPerCall || ('input' in price && 'output' in price)) return null;
  return problem(
    [],
    'Give both input and output, or only call.',
    '請同時填輸入（input）和輸出（output），或只填每次呼叫（call）。',
  );
}

/** The first thing that is wrong with a user's prices. */
export function pricesProblem(value: unknown): Problem | null {
  if (!isObject(value))
    return {
      place: [],
      text: say('This must be an object with a key for each model.', '這裡必須是物件，每個模型一個鍵。'),
    };
  const seen = new Set<string>();
  for (const [model, price] of Object.entries(value)) {
    if (!model.trim()) return { place: [model], text: say('A model needs a name.', '模型必須有名稱。') };
    if (seen.has(model.toLowerCase()))
      return { place: [model], text: say('This model is given twice.', '這個模型出現了兩次。') };
    seen.add(model.toLowerCase());
    const problem = priceProblem(price);
    if (problem) return { ...problem, place: [model, ...problem.place] };
  }
  return null;
}

/** Throws a `UserError` that names the line and the key of the first thing that is wrong. */
export const parsePrices = (content: Body): OwnPrices => readUserJsonFile(content, pricesProblem) as OwnPrices;
