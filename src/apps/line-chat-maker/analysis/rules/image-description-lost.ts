import { asObjects, type JsonObject, sum, unique } from '../../../../util/json.ts';
import { plural, say, type Text } from '../../../../util/text.ts';
import { isPictureMessage } from '../executor/script.ts';
import { type ExecutorStep, loopsOf, writesOf } from '../executor/steps.ts';
import { descriptionOf } from '../pictures/notes.ts';
import { lacksPicture } from '../pictures/targets.ts';
import type { AppRule } from '../run.ts';

const lacksDescription = (message: JsonObject) => isPictureMessage(message) && !descriptionOf(message);

/** Identifies a message by the fields that stay the same when the app fills in its side and its picture. */
const mark = ({ kind, time }: JsonObject) => JSON.stringify([kind, time]);

function countMarks(messages: JsonObject[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const key of messages.map(mark)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

/**
 * How many of these messages the executor left without a picture. The final script cannot show that, since they may
 * have been drawn since.
 */
function leftToDraw(lost: JsonObject[], steps: ExecutorStep[]): number {
  const most = new Map<string, number>();
  for (const loop of loopsOf(steps)) {
    const left = loop.at(-1)?.after.messages.filter(lacksDescription).filter(lacksPicture) ?? [];
    for (const [key, times] of countMarks(left)) most.set(key, Math.max(times, most.get(key) ?? 0));
  }
  return sum([...countMarks(lost)].map(([key, times]) => Math.min(times, most.get(key) ?? 0)));
}

function costOf(guessed: number, lost: number): Text {
  if (guessed === 0) {
    return say(
      'The art director is asked about none of them, since the executor gave each a picture that was already there.',
      '執行者替它們都填了現成的圖片，所以美術指導不會被問到。',
    );
  }
  const others = lost - guessed;
  const rest = others
    ? say(
        ` The executor gave the other ${others} a picture that was already there.`,
        `另外 ${others} 張被執行者填了現成的圖片。`,
      )
    : say('', '');
  return say(
    `The art director must guess at ${plural(guessed, 'picture')}, which may not fit the story.${rest.en}`,
    `美術指導只能猜 ${guessed} 張圖的內容，畫出來可能與劇情無關。${rest.zh}`,
  );
}

export const imageDescriptionLost: AppRule = {
  id: 'image-description-lost',
  severity: 'error',
  title: say('Picture descriptions were lost', '圖片描述遺失了'),
  find({ script, steps }) {
    // A picture that the draft already had, and that the executor only passed back, is not counted.
    const inherited = new Set(steps[0]?.before.messages.filter(lacksDescription).map(mark));
    const written = writesOf(steps).flatMap(({ step, tool }) =>
      asObjects(tool.args?.messages)
        .filter((message) => lacksDescription(message) && !inherited.has(mark(message)))
        .map((message) => ({ step, message, mark: mark(message) })),
    );
    const lastWrites = new Map(written.map((write) => [write.mark, write]));
    const writeOf = (message: JsonObject) => lastWrites.get(mark(message));
    const lost = script.messages.filter(lacksDescription).filter(writeOf);
    const culprits = lost.flatMap((message) => writeOf(message)?.step.call ?? []);
    if (culprits.length === 0) return [];
    const all = script.messages.filter(isPictureMessage).length;
    const isInSchema = culprits.every(({ request }) => JSON.stringify(request.tools).includes('"imgDesc"'));
    return [
      {
        what: say(
          `The final script has no imgDesc for ${culprits.length} of its ${all} pictures and stickers.`,
          `最終腳本的 ${all} 張圖片與貼圖中，有 ${culprits.length} 張沒有 imgDesc。`,
        ),
        why: isInSchema
          ? say(
              "The tool's schema has the field, but the executor left it out.",
              '工具的 schema 有這個欄位，但執行者沒有填。',
            )
          : say(
              "The tool's schema has no imgDesc field, and models follow the schema over the prompt.",
              '工具的 schema 沒有 imgDesc 欄位，而模型會照 schema 而不是照提示。',
            ),
        cost: costOf(leftToDraw(lost, steps), lost.length),
        evidence: lost.map((message) => JSON.stringify(writeOf(message)?.message)),
        advice: isInSchema
          ? say(
              "Refuse a picture or sticker that has no imgDesc, and say so in the tool's result.",
              '拒收沒有 imgDesc 的圖片或貼圖，並在工具結果裡說明。',
            )
          : say(
              'Add imgDesc to the message in the schemas of apply_script and append_messages.',
              '在 apply_script 和 append_messages 的訊息 schema 加上 imgDesc。',
            ),
        calls: unique(culprits),
      },
    ];
  },
};
