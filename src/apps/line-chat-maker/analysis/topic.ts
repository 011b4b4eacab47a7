import type { Recording } from '../../../model/recording.ts';
import { userText } from '../../../providers/calls.ts';
import { screenplayGivenTo } from './executor/steps.ts';
import type { AppRun } from './run.ts';

const TOPIC_FOR_WRITER = /^需求:(.*?)(?:\n\n既有劇本|$)/s;
const TOPIC_FOR_EXECUTOR = /\n使用者(?:原始需求|任務):(.*?)(?:\n\n以下是使用者定稿|$)/s;

/** A browser's HAR has only the traffic, but the app repeats the topic and the screenplay in its requests. */
export function withTopicAndScreenplay({ recording, writings, steps }: AppRun): Recording {
  const briefs = writings.flatMap(({ drafts }) => drafts).map(({ call }) => TOPIC_FOR_WRITER.exec(userText(call))?.[1]);
  const tasks = steps.map(({ call }) => TOPIC_FOR_EXECUTOR.exec(userText(call))?.[1]);
  const screenplay =
    steps.map(({ call }) => screenplayGivenTo(call)).findLast(Boolean) ??
    writings.findLast(({ adopted }) => adopted)?.adopted?.text;
  return { ...recording, topic: [...briefs, ...tasks].find(Boolean) ?? '', outputText: screenplay ?? '' };
}
