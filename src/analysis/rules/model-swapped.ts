import type { Call } from '../../model/call.ts';
import { mayBeSameModel } from '../../providers/model-names.ts';
import { memoize } from '../../util/memoize.ts';
import { plural, say } from '../../util/text.ts';
import { hostOf, pathOf } from '../../util/urls.ts';
import type { Rule } from './rule.ts';

/** On Azure a request names a deployment, which its owner may call anything. */
const namesDeployment = (url: string) =>
  /\.azure(-api)?\.(com|net|us|cn)$/.test(hostOf(url)) || pathOf(url).includes('/deployments/');

const otherModel = memoize(({ request, reply, exchange }: Call): string | undefined => {
  if (!request.model || namesDeployment(exchange.url)) return undefined;
  const upstream = exchange.resHeaders['x-lcm-upstream']?.replace(/^[^:]*:/, '');
  return [upstream, reply.model].find((model) => model && !mayBeSameModel(request.model, model));
});

export const modelSwapped: Rule = {
  id: 'model-swapped',
  severity: 'warning',
  title: say('Another model answered', '回答的是另一個模型'),
  find(run) {
    const swaps = new Map<string, { asked: string; got: string; calls: Call[] }>();
    for (const call of run.calls) {
      const [asked, got] = [call.request.model, otherModel(call)];
      if (got && !swaps.get(`${asked} ${got}`)?.calls.push(call))
        swaps.set(`${asked} ${got}`, { asked, got, calls: [call] });
    }
    return [...swaps.values()].map(({ asked, got, calls }) => ({
      what: say(`${got} answered where ${asked} was asked for.`, `要求的是 ${asked}，回答的卻是 ${got}。`),
      why: calls.some(({ exchange }) => exchange.resHeaders['x-lcm-upstream'])
        ? say('The free proxy replaces a model that is not on its list.', '免費代理會把不在名單上的模型換掉。')
        : say('The provider sent the request to another model.', '供應商把請求轉給了另一個模型。'),
      cost: say(
        `${plural(calls.length, 'call')} cannot tell you anything about ${asked}.`,
        `這 ${calls.length} 次呼叫無法代表 ${asked} 的表現。`,
      ),
      evidence: [asked, got],
      advice: say(
        `Ask for a model that this provider serves, or credit these results to ${got}.`,
        `改用這個供應商確實提供的模型，或把這些結果算在 ${got} 頭上。`,
      ),
      calls,
    }));
  },
};
