import { asDisplay, asObjects, type JsonObject, unique } from '../../core/json.ts';
import { plural, say } from '../../core/text.ts';
import { writesOf } from '../executor.ts';
import { isPictureMessage } from '../script.ts';
import type { Rule } from './rule.ts';

const lacksDescription = (message: JsonObject) => isPictureMessage(message) && !asDisplay(message.imgDesc).trim();

/** Enough to know a message again after the app has filled in its side and its picture. */
const mark = ({ kind, time }: JsonObject) => JSON.stringify([kind, time]);

export const imageDescriptionLost: Rule = {
  id: 'image-description-lost',
  severity: 'error',
  title: say('Picture descriptions were lost', '圖片描述遺失了'),
  find({ script, steps }) {
    // A picture that the draft had before the run, and that was only passed back, is not the executor's.
    const inherited = new Set(steps[0]?.before.messages.filter(lacksDescription).map(mark));
    const written = writesOf(steps).flatMap(({ step, tool }) =>
      asObjects(tool.args?.messages)
        .filter((message) => lacksDescription(message) && !inherited.has(mark(message)))
        .map((message) => ({ step, mark: mark(message) })),
    );
    const culprits = script.messages
      .filter(lacksDescription)
      .flatMap((message) => written.findLast((write) => write.mark === mark(message))?.step.call ?? []);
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
        cost: say(
          `The art director must guess at ${plural(culprits.length, 'picture')}, which may not fit the story.`,
          `美術指導只能猜這 ${culprits.length} 張圖的內容，畫出來可能與劇情無關。`,
        ),
        calls: unique(culprits),
      },
    ];
  },
};
