import { asDisplay, type JsonObject } from '../../../../util/json.ts';
import { isPictureMessage, type Script } from '../../analysis/executor/script.ts';
import style from './phone.css?inline';

document.head.append(Object.assign(document.createElement('style'), { textContent: style }));

// The class names are the app's, so that the site's shared style fits this embed too.
function box(className: string, ...children: (Node | string)[]): HTMLElement {
  const element = Object.assign(document.createElement('div'), { className });
  element.append(...children);
  return element;
}

const picture = (source: unknown, className = '') =>
  Object.assign(new Image(), { src: asDisplay(source), alt: '', className });

function drawMessage(message: JsonObject, { people }: Script): HTMLElement {
  if (message.type !== 'msg')
    return box('date', Object.assign(document.createElement('span'), { textContent: asDisplay(message.text) }));
  const content = message.img
    ? box(message.kind === 'image' ? 'imgmsg' : 'sticker', picture(message.img))
    : box('bubble', isPictureMessage(message) ? `[${message.kind}]` : asDisplay(message.text));
  if (message.side === 'right') return box('msg me', box('brow', content));
  const avatar = people.find(({ id }) => id === message.personId)?.avatar;
  return box('msg', avatar ? picture(avatar, 'av') : '', box('mbody', content));
}

export function drawPhone(phone: HTMLElement, script: Script): void {
  const chat = box('line-chat', ...script.messages.map((message) => drawMessage(message, script)));
  const screen = box('screen', box('linehead', asDisplay(script.settings.title)), chat);
  screen.style.height = '600px';
  phone.replaceChildren(screen);
  chat.scrollTop = chat.scrollHeight;
}

export const embedOf = (phone: HTMLElement): string =>
  `<div class="lcm-embed">${phone.outerHTML}</div>\n<style>${style}</style>`;
