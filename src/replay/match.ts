// Chooses the recorded reply for a request, by its role and content. The command line, the proxy and the extension share it.

import { type Role, type Run, roleOfCall } from '../analysis/run.ts';
import { type Body, textOf } from '../core/bytes.ts';
import { newExchange } from '../core/recording/types.ts';
import type { HeaderList } from '../core/redact/headers.ts';
import { keyMask, keysInRequest } from '../core/redact/keys.ts';
import { excerpt, say, type Text } from '../core/text.ts';
import { type Call, readCall, userText } from '../providers/calls.ts';
import { type Difference, requestDifferences } from './diff.ts';
import { callInOtherForm, nearestCall, roleOfRequest } from './nearest.ts';
import type { Progress } from './progress.ts';
import { hasOutcome, type Served, servedOf } from './served.ts';
import { replayable, takeTwin, twinsOf } from './twins.ts';

/** As it was sent. The keys in it are masked here. */
export interface Incoming {
  method: string;
  url: string;
  body: Body | null;
  headers?: HeaderList;
}

export interface MatchOptions {
  /** Whatever is not the same as a recorded request with a whole reply goes to the provider. */
  live?: boolean;
  /** Keys to mask, beyond those that the request shows. */
  keys?: string[];
}

export interface Match {
  /** `none` means that no reply is left. */
  kind: 'same' | 'differs' | 'none';
  /** The call that the request was held against. With `none`, its reply would not do. */
  recorded: Call | null;
  /** Null for a role that the recording lacks. */
  role: Text | null;
  differences: Difference[];
  /** Null where the request must go to the provider, which is only with `live`. */
  served: Served | null;
}

function whyNone(sent: Call, role: Role | undefined, twins: Call[], otherForm: Call | undefined): Text {
  if (!role) {
    const words = excerpt(sent.request.system || userText(sent) || sent.request.model, 60);
    return say(`the recording has no role like this one: "${words}".`, `錄製檔裡沒有這樣的角色：「${words}」。`);
  }
  const { en, zh } = role.name;
  if (otherForm)
    return say(
      `the replies for "${en}" were recorded in another API, or with streaming set otherwise.`,
      `「${zh}」的回覆是用另一種 API 或不同的串流設定錄下的。`,
    );
  return twins.length > 0
    ? say(
        `no reply is left for "${en}": it sent this request more often than when it was recorded.`,
        `「${zh}」已經沒有回覆可用：這個請求送出的次數比錄製時多。`,
      )
    : say(
        `no reply is left for "${en}": it made more calls than when it was recorded.`,
        `「${zh}」已經沒有回覆可用：呼叫的次數比錄製時多。`,
      );
}

/** Moves `progress` on. A request that differs only borrows a reply, which its own request can still have. */
export function matchRequest(run: Run, progress: Progress, incoming: Incoming, options: MatchOptions = {}): Match {
  const { method, url, body, headers = [] } = incoming;
  const { live = false, keys = [] } = options;
  const found = (recorded: Call, differences: Difference[] = []): Match => {
    const [kind, served] = [differences.length > 0 ? 'differs' : 'same', servedOf(recorded)] as const;
    // Another id here names a conversation that has gone live, of which the recorded reply knows nothing.
    const { previousReplyId } = recorded.request;
    const hasLeft = live && previousReplyId && !textOf(body).includes(previousReplyId);
    const goesLive = hasLeft || (live && (kind === 'differs' || served.kind === 'refusal'));
    const role = roleOfCall(run, recorded)?.name ?? null;
    return { kind, recorded, role, differences, served: goesLive ? null : served };
  };
  const twin = takeTwin(run, progress, { url, req: body });
  if (twin) return found(twin);

  const mask = keyMask([...keys, ...keysInRequest(url, headers, body)]);
  const masked = newExchange({ method, url: mask.text(url), req: body && mask.body(body) });
  const maskedTwin = takeTwin(run, progress, masked);
  if (maskedTwin) return found(maskedTwin);

  const [sent, twins] = [readCall(masked, -1), twinsOf(run, masked)];
  const role = twins[0] ? roleOfCall(run, twins[0]) : roleOfRequest(run, progress, sent);
  // A request whose own replies are used up has not changed, so no other call's reply is its.
  const isChanged = role && twins.length === 0;
  const nearest = isChanged && nearestCall(run, progress, role, sent);
  if (nearest) {
    const differences = requestDifferences(nearest, sent);
    progress.uses[nearest.index] = differences.length > 0 ? 'lent' : 'alike';
    return found(nearest, differences);
  }
  const otherForm = isChanged ? callInOtherForm(run, progress, role, sent) : undefined;
  return {
    kind: 'none',
    recorded: otherForm ?? null,
    role: role?.name ?? null,
    differences: otherForm ? requestDifferences(otherForm, sent) : [],
    served: live ? null : { kind: 'refusal', why: whyNone(sent, role, twins, otherForm) },
  };
}

/** The recorded replies that no request has asked for. */
export const unusedCalls = (run: Run, { uses }: Progress): Call[] =>
  replayable(run).filter((call) => hasOutcome(call) && !uses[call.index]);
