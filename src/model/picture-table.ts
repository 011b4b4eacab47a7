// Each state of a chat repeats the same pictures, so they are kept once, beside the text that names them.
import { digest } from '../util/digest.ts';
import { mapStrings } from '../util/json.ts';

const INLINE_PICTURE = /data:image\/[a-z+]+;base64,[A-Za-z0-9+/=]{1000}[A-Za-z0-9+/=]*/g;
const REFERENCE = /data:image\/[a-z+]+;picture=([0-9a-f]{32})/g;

export class PictureTable {
  readonly #pictures: Map<string, string>;
  readonly #ids = new Map<string, string>();

  constructor(pictures: Iterable<[id: string, picture: string]> = []) {
    this.#pictures = new Map(pictures);
  }

  entries(): [id: string, picture: string][] {
    return [...this.#pictures];
  }

  /** A copy of `value` that names its pictures, which join the table. */
  fold<Value>(value: Value): Value {
    return mapStrings(value, (text) =>
      text.replace(INLINE_PICTURE, (picture) => {
        const id = this.#ids.get(picture) ?? digest([picture]);
        this.#ids.set(picture, id);
        this.#pictures.set(id, picture);
        return `${picture.slice(0, picture.indexOf(';'))};picture=${id}`;
      }),
    );
  }

  unfold<Value>(value: Value): Value {
    return mapStrings(value, (text) => text.replace(REFERENCE, (name, id: string) => this.#pictures.get(id) ?? name));
  }
}
