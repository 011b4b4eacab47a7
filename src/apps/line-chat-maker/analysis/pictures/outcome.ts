// What became of an order, as the app saw it.

import type { Call } from '../../../../model/call.ts';
import { GAP_REASONS } from '../../../../model/gaps.ts';
import type { Recording } from '../../../../model/recording.ts';
import { answered, pictureAddressesIn } from '../../../../providers/calls.ts';
import { textOf } from '../../../../util/bytes.ts';
import { asObject, asObjects, parseJson } from '../../../../util/json.ts';
import { excerpt, say, type Text } from '../../../../util/text.ts';
import { whyNothingWasRead } from '../reply-as-read.ts';
import { callsOfOrder, type PictureOrder } from './orders.ts';

/**
 * Why an order has no picture. Only `failed` is a fault of the run. `unrecorded` means that the recording is
 * incomplete.
 */
export interface MissingPicture {
  kind: 'failed' | 'waiting' | 'abandoned' | 'unrecorded';
  why: Text;
  /** The call that shows it. */
  call: Call;
}

type Reason = Omit<MissingPicture, 'call'>;

/** The app gives up after this many polls, which take ten minutes. */
const MAX_POLLS = 120;

const failed = (en: string, zh: string): Reason => ({ kind: 'failed', why: say(en, zh) });
const refused = (call: Call): Reason => ({ kind: 'failed', why: whyNothingWasRead(call) ?? say('', '') });
const bodyOf = ({ exchange }: Call) => asObject(parseJson(textOf(exchange.res)));

const UNFINISHED: Reason = {
  kind: 'waiting',
  why: say(
    'No picture has arrived. It was still being made at the last check.',
    '還沒有收到圖片。最後的消息是仍在生成。',
  ),
};
const UNRECORDED: Reason = {
  kind: 'unrecorded',
  why: say('The picture is not in this recording.', '這份錄製檔裡沒有這張圖片。'),
};

function afterPoll(poll: Call, { polls }: PictureOrder, { actions }: Recording): Reason {
  const { status, action, res } = poll.exchange;
  const job = bodyOf(poll);
  if (job.status === 'expired')
    return failed('The job expired before its picture was fetched.', '圖片還沒取回，工作就過期了。');
  if (job.status === 'failed') {
    const said = excerpt(job.error ? (poll.reply.error?.message ?? '') : '', 200);
    return said
      ? failed(`The job failed: “${said}”.`, `生圖工作失敗：「${said}」。`)
      : failed('The job failed, and the service gave no reason.', '生圖工作失敗，服務沒有說明原因。');
  }
  if (job.status === 'succeeded') {
    return pictureAddressesIn(textOf(res))[0]
      ? UNRECORDED
      : failed('The job ended as a success, but named no picture.', '工作回報成功，卻沒有附上圖片。');
  }
  // While it polls, the app treats any other answer, even an error, as "not ready yet".
  if (status === 404 && actions[action ?? -1]?.kind === 'recover')
    return failed('The service no longer knows the job.', '服務已經找不到這個工作。');
  return polls.filter(({ exchange }) => exchange.action === action).length >= MAX_POLLS
    ? failed(
        'The job was not done after ten minutes, and the app gave up.',
        '工作過了十分鐘還沒完成，應用程式放棄等待。',
      )
    : UNFINISHED;
}

function afterReply(call: Call): Reason {
  const { text, finishReason, pictures } = call.reply;
  if (pictures.length > 0) return UNRECORDED;
  if (asObjects(bodyOf(call).data)[0]?.url) {
    return failed(
      'The provider sent only a link (url), and the app reads only the picture itself (b64_json).',
      '供應商只回了連結（url），但應用程式只讀圖片本身（b64_json）。',
    );
  }
  const said = excerpt(text, 200);
  if (said) return failed(`The model answered only with text: “${said}”`, `模型只回了文字：「${said}」`);
  return finishReason
    ? failed(`The model ended with “${finishReason}” and no picture.`, `模型以「${finishReason}」結束，沒有圖片。`)
    : failed('The reply holds no picture.', '回覆裡沒有圖片。');
}

function reasonIn(call: Call, order: PictureOrder, recording: Recording): Reason {
  const { state, status, res, resGap } = call.exchange;
  if (state === 'pending') return UNFINISHED;
  if (state === 'stopped' || state === 'interrupted') {
    const why = say('The app stopped waiting before a picture came.', '圖片還沒送到，等待就中斷了。');
    return { kind: 'abandoned', why };
  }
  if (state === 'failed' || (call.endpoint !== 'job-poll' && (status ?? 0) >= 400)) return refused(call);
  if (resGap) {
    const { en, zh } = GAP_REASONS[resGap];
    return { kind: 'unrecorded', why: say(`The picture in this recording is ${en}.`, `這份錄製檔裡的圖片${zh}。`) };
  }
  if (call.endpoint === 'job-poll') return afterPoll(call, order, recording);
  if (!res?.length) return UNRECORDED;
  if (!answered(call)) return refused(call);
  if (call.endpoint === 'job-order')
    return bodyOf(call).id ? UNFINISHED : failed('The service gave the job no id.', '服務沒有給這個工作編號。');
  if (call.endpoint !== 'job-file') return afterReply(call);
  return /^\s*(\{|<!doctype|<html)/i.test(textOf(res.slice(0, 100)))
    ? failed('The download was a page of text, not a picture.', '下載到的是文字頁面，不是圖片。')
    : UNRECORDED;
}

/** Null where the picture came. Only the order's latest call counts, since a job can be recovered. */
export function whyPictureIsMissing(order: PictureOrder, recording: Recording): MissingPicture | null {
  const [call] = callsOfOrder(order).sort((a, b) => b.index - a.index);
  return order.picture || !call ? null : { ...reasonIn(call, order, recording), call };
}
