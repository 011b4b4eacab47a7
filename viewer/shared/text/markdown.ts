// Markdown as a small tree of elements. Whatever has no element of its own stays as it was written.
import type { List, Nodes, Table } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmTableFromMarkdown } from 'mdast-util-gfm-table';
import { cjkFriendlyExtension } from 'micromark-extension-cjk-friendly';
import { gfmTable } from 'micromark-extension-gfm-table';
import type { Element, MarkdownNode } from './pieces.ts';

/** Markdown constructs that are switched off, because they would hide text or misread ordinary model output. */
const LEFT_AS_TEXT = ['definition', 'htmlFlow', 'htmlText', 'characterReference', 'codeIndented', 'setextUnderline'];

const MAX_LENGTH = 50_000;
const MAX_LINES = 1200;
const MAX_OPENERS = 500;
const MAX_SIGNS = 3000;
const MAX_SIGNS_IN_A_BLOCK = 300;
const OPENER = /[ \t]{0,80}(?:>|[-+*][ \t]|\d{1,9}[.)][ \t])/g;
const OPENERS = new RegExp(`^(?:${OPENER.source})+`, 'gm');
const DEEP_NESTING = new RegExp(`^(?:${OPENER.source}){8}|^[ \\t]{80}`, 'm');

const signsIn = (text: string): number => text.match(/[*_[\]`|<!&\\]/g)?.length ?? 0;

/** Counts the markers that open a list item or a quotation. */
const openersIn = (text: string): number => text.match(OPENERS)?.join('').match(OPENER)?.length ?? 0;

/**
 * The parser's time is quadratic in a block's syntax characters and in its nesting depth, so such text is not parsed.
 */
const isTooHard = (text: string): boolean =>
  text.length > MAX_LENGTH ||
  text.split(/[\r\n]\n?/).length > MAX_LINES ||
  signsIn(text) > MAX_SIGNS ||
  DEEP_NESTING.test(text) ||
  openersIn(text) > MAX_OPENERS ||
  text.split(/\n(?=\s*?\n|(?:[-*]|1\.) \S)/).some((block) => signsIn(block) > MAX_SIGNS_IN_A_BLOCK);

/** Models go on writing Chinese straight after a closing fence, which would turn all the rest into code. */
function withFencesClosed(text: string): string {
  let isOpen = false;
  return text.replace(/^( *)```(?!`)(.*)$/gm, (line, indent: string, rest: string) => {
    if (rest.includes('```')) return line;
    isOpen = !isOpen;
    return !isOpen && /^ ?\P{ASCII}/u.test(rest) ? `${indent}\`\`\`\n${indent}${rest}` : line;
  });
}

const element = (tag: Element['tag'], children: MarkdownNode[], props?: Element['props']): Element => ({
  tag,
  children,
  props,
});

function piecesOf(root: Nodes, source: string): MarkdownNode[] {
  const written = ({ position }: Nodes) => source.slice(position?.start.offset, position?.end.offset);
  const inside = (node: { children: Nodes[] }): MarkdownNode[] => node.children.flatMap(convert);

  const list = ({ ordered, children }: List) =>
    element(
      ordered ? 'ol' : 'ul',
      children.map((item) => {
        const sign = /\d+[.)]|[-+*]/.exec(written(item))?.[0] ?? '';
        const shown = ordered || sign === '+' || item.children.length === 0 ? sign : '•';
        return element('li', [element('span', [`${shown} `]), element('div', inside(item))]);
      }),
    );

  function table({ children, align }: Table): Element {
    const rows = children.map((row, line) =>
      element(
        'tr',
        row.children.map((cell, column) =>
          element(line === 0 && cell.children.length > 0 ? 'th' : 'td', inside(cell), {
            class: align?.[column] ?? undefined,
          }),
        ),
      ),
    );
    return element('table', [element('tbody', rows)]);
  }

  function convert(node: Nodes): MarkdownNode | MarkdownNode[] {
    switch (node.type) {
      case 'root':
        return inside(node);
      case 'text':
        return node.value;
      case 'break':
        return '\n';
      case 'paragraph':
        return element('p', inside(node));
      case 'heading':
        // Not a heading element: a model's outline is no part of the page's.
        return element('p', node.children.length ? inside(node) : [written(node)], { class: `heading-${node.depth}` });
      case 'strong':
        return /^__\w+__$/.test(written(node)) ? written(node) : element('strong', inside(node));
      case 'emphasis': {
        const isProduct = /\w/.test(source[(node.position?.start.offset ?? 0) - 1] ?? '');
        return isProduct ? written(node) : element('em', inside(node));
      }
      case 'inlineCode':
        return element('code', [node.value]);
      case 'code': {
        const label = [node.lang, node.meta].filter(Boolean).join(' ');
        return element('pre', [...(label ? [element('span', [`${label}\n`], { class: 'muted' })] : []), node.value]);
      }
      case 'blockquote':
        return element('blockquote', inside(node));
      case 'thematicBreak':
        // A row of asterisks can be a censored word, so only dashes become a rule.
        return written(node).startsWith('-') ? element('hr', []) : element('p', [written(node)]);
      case 'list':
        return list(node);
      case 'table':
        return table(node);
      case 'link': {
        if (!/^https?:\/\//i.test(node.url)) return written(node);
        const address = element('a', [node.url], { href: node.url, target: '_blank', rel: 'noopener noreferrer' });
        if (written(node).startsWith('<')) return address;
        return [...inside(node), ' (', address, node.title ? ` "${node.title}")` : ')'];
      }
      default:
        return written(node);
    }
  }
  return [convert(root)].flat();
}

/** Null if the text is too large or too deeply nested to parse quickly. */
export function readMarkdown(text: string): MarkdownNode[] | null {
  if (isTooHard(text)) return null;
  // The parser counts its offsets from after a byte order mark.
  const source = withFencesClosed(text.replace(/^\ufeff/, ''));
  const root = fromMarkdown(source, {
    extensions: [cjkFriendlyExtension(), gfmTable(), { disable: { null: LEFT_AS_TEXT } }],
    mdastExtensions: [gfmTableFromMarkdown()],
  });
  return piecesOf(root, source);
}
