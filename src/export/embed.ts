import type { Element, Root } from 'hast';
import { fromHtml } from 'hast-util-from-html';
import { type Schema, sanitize } from 'hast-util-sanitize';
import { toHtml } from 'hast-util-to-html';

/** The app's chat HTML with nothing that can run, at a fixed height, and without its AI button or autoplay. */
export interface SafeEmbed {
  html: string;
  css: string;
}

const PAINT = /^[^()]*$|^rgba?\([^()]*\)$/;

const SCHEMA: Schema = {
  tagNames: ['div', 'span', 'strong', 'b', 'i', 'p', 'br', 'img', 'svg', 'g', 'path', 'circle', 'rect', 'line', 'text'],
  strip: ['script', 'style', 'title', 'template', 'noscript', 'iframe', 'object', 'textarea'],
  attributes: {
    '*': [
      'className',
      'style',
      'ariaHidden',
      'dataHw',
      'dataUi',
      'dataPh',
      'viewBox',
      'width',
      'height',
      'x',
      'y',
      'x1',
      'x2',
      'y1',
      'y2',
      'cx',
      'cy',
      'r',
      'rx',
      'd',
      'opacity',
      'strokeWidth',
      'strokeLineJoin',
      'strokeLineCap',
      'textAnchor',
      'fontSize',
      'fontWeight',
      ['fill', PAINT],
      ['stroke', PAINT],
      // Any other id could take the place of an element of the page around the embed.
      ['id', 'phone-wrap', 'phone', 'chat', 'chat-title', 'announce', 'announce-text', 'draft'],
    ],
    img: ['alt', ['src', /^data:image\//]],
  },
  clobber: [],
  protocols: {},
  ancestors: {},
  required: {},
};

const STYLE_PROPERTY =
  /^(--(tilt|playful)|display|color|opacity|(max-)?(width|height)|margin|padding|border-radius|box-shadow|clip-path|font(-[a-z]+)?|line-height|text-align|white-space(-collapse)?|text-wrap-mode|background(-[a-z]+)?)$/;
const INLINE_PICTURE = /url\(("?)data:image\/[a-z+]+;base64,[A-Za-z0-9+/=]*\1\)/g;
const HARMLESS_FUNCTION = /\b(rgba?|hsla?|inset|calc|var|(linear|radial)-gradient)\(/g;

function safeStyle(style: string): string {
  const declarations = style.split(/;(?!base64,)/).map((declaration) => declaration.trim());
  const kept = declarations.filter((declaration) => {
    const rest = declaration.replace(INLINE_PICTURE, '').replace(HARMLESS_FUNCTION, '');
    return STYLE_PROPERTY.test(declaration.split(':', 1)[0]?.trim() ?? '') && !/[(\\<@]/.test(rest);
  });
  return kept.map((declaration) => `${declaration};`).join(' ');
}

const DEFAULT_HEIGHT = 'height: 768px;';

function adjust(parent: Root | Element): void {
  const classesOf = ({ properties }: Element) => (Array.isArray(properties.className) ? properties.className : []);
  parent.children = parent.children.filter((child) => child.type !== 'element' || !classesOf(child).includes('ai-fab'));
  for (const child of parent.children) {
    if (child.type !== 'element') continue;
    const classes = classesOf(child);
    let style = safeStyle(String(child.properties.style ?? ''));
    if (classes.includes('phone') && !classes.includes('fixedh')) classes.push('fixedh');
    if (classes.includes('screen') && !/(^| )height:/.test(style)) style = `${DEFAULT_HEIGHT} ${style}`.trim();
    child.properties.style = style || undefined;
    adjust(child);
  }
}

/** The page that was recorded is not trusted, so only known elements, attributes and styles come through. */
export function safeEmbed(embed: string): SafeEmbed {
  const styleStart = embed.lastIndexOf('<style>');
  const [markup, style] = styleStart < 0 ? [embed, ''] : [embed.slice(0, styleStart), embed.slice(styleStart)];
  const tree = sanitize(fromHtml(markup, { fragment: true }), SCHEMA);
  if (tree.type === 'root') adjust(tree);
  // The site strips scripts with a pattern, so an attribute's value must not look like a tag either.
  const html = toHtml(tree).replace(/="[^"]*"/g, (value) =>
    value.includes('<script') ? value.replace(/</g, '&lt;') : value,
  );
  return {
    html: html.trim(),
    css: style
      .replace(/<\/?style>/g, '')
      .replace(/</g, '\\3c ')
      .trim(),
  };
}
