// JSON is read as a syntax tree over its text, because JSON.parse loses big integers, repeated keys and the order of
// keys.
import { applyEdits, format, type Node, parseTree } from 'jsonc-parser';
import { parseJson } from '../../../src/util/json.ts';
import { type Span, spansIn } from '../../../src/util/search.ts';

const MAX_LENGTH = 20_000_000;
const MAX_INDENTED = 200_000;
export const MAX_MATCHES = 5000;

const isJson = (text: string): boolean => /^\s*[[{]/.test(text) && parseJson(text) !== undefined;

/** Undefined unless the text is strictly an object or an array. */
export const readJsonTree = (text: string): Node | undefined =>
  text.length <= MAX_LENGTH && isJson(text) ? parseTree(text) : undefined;

export const sourceOf = (text: string, { offset, length }: Node): string => text.slice(offset, offset + length);

/** A string with its escapes decoded, and any other value as written. */
export const displayText = (text: string, node: Node): string =>
  node.type === 'string' ? node.value : sourceOf(text, node);

/** Formats JSON with one value per line and Unicode escapes decoded, for diffing. Other text is returned unchanged. */
export function indentedJson(text: string): string {
  if (text.length > MAX_INDENTED || !isJson(text)) return text;
  const decoded = text.replace(/"(?:[^"\\]|\\.)*"/g, (string) => JSON.stringify(JSON.parse(string)));
  return applyEdits(decoded, format(decoded, undefined, { insertSpaces: true, tabSize: 2, eol: '\n' }));
}

export interface Match {
  node: Node;
  span: Span;
}

/** Finds matches in keys and values, in document order. */
export function matchesIn(text: string, root: Node, pattern: RegExp): Match[] {
  const matches: Match[] = [];
  function visit(node: Node): void {
    if (matches.length >= MAX_MATCHES) return;
    if (node.children) {
      node.children.forEach(visit);
      return;
    }
    const shown = displayText(text, node);
    if (shown.search(pattern) >= 0)
      for (const span of spansIn(shown, pattern, MAX_MATCHES - matches.length)) matches.push({ node, span });
  }
  visit(root);
  return matches;
}

export const withAncestors = (node: Node | undefined): Node[] => (node ? [node, ...withAncestors(node.parent)] : []);

export const memberValue = (member: Node): Node => (member.type === 'property' && member.children?.[1]) || member;

/** The nodes to unfold at first: the shallowest ones that fit in this many rows. */
export function initiallyOpenNodes(root: Node, rows: number): Set<Node> {
  const open = new Set([root]);
  let left = rows - (root.children?.length ?? 0);
  for (const { children = [] } of open)
    for (const node of children.slice(0, rows).map(memberValue)) {
      if (!node.children || node.children.length > left) continue;
      left -= node.children.length;
      open.add(node);
    }
  return open;
}
