// The names and addresses that the map's views share.

import type { Finding } from '../../../src/analysis/findings/index.ts';
import type { Role, Run } from '../../../src/model/run.ts';
import { groupBy } from '../../../src/util/group-by.ts';
import { sum, unique } from '../../../src/util/json.ts';
import { count, plural, say, type Text } from '../../../src/util/text.ts';
import { joined } from '../../shared/format.ts';
import { t, tr } from '../../shared/language.ts';
import { href } from '../../shared/router.ts';
import { type Arrow, callersOf, type Delivery, type RoleNode } from './graph.ts';

const isDamaged = ({ extent }: Delivery): boolean => extent === 'cut' || extent === 'changed';

export const hasDamage = ({ deliveries }: Arrow): boolean => deliveries.some(isDamaged);

/** An arrow opens at its first hand-off that was cut off or changed, or else at its first. */
const openingStep = ({ deliveries }: Arrow): number => deliveries.findIndex(isDamaged) + 1 || 1;

/** A role is addressed by its first call, which stays the same when it is renamed or merged. */
export const roleHref = (id: string, role: Role): string => href('run', id, 'handoffs', `role-${role.calls[0]?.index}`);

export const arrowHref = (id: string, arrow: Arrow, step: number = openingStep(arrow)): string =>
  arrow.kind === 'retrieval' ? roleHref(id, arrow.to) : href('run', id, 'handoffs', arrow.id, step);

export const traceHref = (id: string, text: string): string =>
  `${href('run', id, 'handoffs')}?${new URLSearchParams({ q: text })}`;

export const KIND_WORDS: Record<Arrow['kind'], Text> = {
  text: say('', ''),
  transfer: say('transfer', '轉接'),
  tool: say('as tool', '當工具'),
  result: say('result', '結果'),
  retrieval: say('retrieval', '檢索'),
};

/** An arrow of transfers can also hold text that went with the shared history, which its label does not count. */
const transfersOf = ({ deliveries }: Arrow): number =>
  deliveries.filter(({ texts }) => texts.some(({ kind }) => kind === 'transfer')).length;

export function arrowLabel(arrow: Arrow): string {
  const total = arrow.kind === 'transfer' ? transfersOf(arrow) : arrow.deliveries.length;
  return `${tr(KIND_WORDS[arrow.kind])} ${total > 0 ? `${arrow.isLoop ? '↺ ' : '×'}${count(total)}` : ''}`.trim();
}

export function arrowFacts(arrow: Arrow): string {
  const { kind, deliveries, isLoop } = arrow;
  const withExtent = (wanted: Delivery['extent']) => deliveries.filter(({ extent }) => extent === wanted).length;
  const [transfers, cuts, changes] = [transfersOf(arrow), withExtent('cut'), withExtent('changed')];
  const texts = deliveries.length - transfers;
  return joined(
    transfers > 0 && t(plural(transfers, 'transfer'), `${count(transfers)} 次轉接`),
    texts > 0 && t(plural(texts, 'hand-off'), `${count(texts)} 次交接`),
    kind === 'tool' && t('called as a tool', '當成工具呼叫'),
    kind === 'result' && t('the tool’s result', '工具的結果'),
    kind === 'retrieval' && t('embedded the query for a retrieval', '為檢索產生查詢向量'),
    cuts > 0 && t(`${count(cuts)} cut off`, `${count(cuts)} 次被截斷`),
    changes > 0 && t(`${count(changes)} changed`, `${count(changes)} 次被改動`),
    isLoop && t('loops back', '繞回前面'),
  );
}

export const arrowName = (arrow: Arrow): string =>
  t(`${tr(arrow.from.name)} to ${tr(arrow.to.name)}: `, `${tr(arrow.from.name)}交給${tr(arrow.to.name)}：`) +
  arrowFacts(arrow);

export interface RoleNote {
  kind: 'nested' | 'failed' | 'retrieval' | 'deciding';
  text: string;
}

/** What the map says of a role, besides its figures. */
export function roleNotes(run: Run, node: RoleNode): RoleNote[] {
  const { failedTools, retrievals, decidingCall } = node;
  const list = (names: string[]) => unique(names).join(t(', ', '、'));
  const callers = list(callersOf(run, node).map(({ name }) => tr(name)));
  const tools = list(failedTools.map(({ tool }) => tool.name));
  const passages = sum(retrievals.map((retrieval) => retrieval.passages.length));
  const texts: Record<RoleNote['kind'], string | false> = {
    deciding:
      decidingCall !== null && t(`◆ Call ${decidingCall.index} decided it`, `◆ 呼叫 ${decidingCall.index} 決定了結果`),
    nested: callers !== '' && t(`Tool of ${callers}`, `${callers} 的工具`),
    failed: failedTools.length > 0 && t(`✕ Failed: ${tools}`, `✕ 失敗：${tools}`),
    retrieval:
      retrievals.length > 0 && t(`Retrieved ${plural(passages, 'passage')}`, `檢索到 ${count(passages)} 段文字`),
  };
  return (['deciding', 'nested', 'failed', 'retrieval'] as const).flatMap((kind) => {
    const text = texts[kind];
    return text ? { kind, text } : [];
  });
}

/** The first finding of each rule, with a label that counts them. */
export const findingsByRule = (findings: Finding[]): { first: Finding; label: string }[] =>
  [...groupBy(findings, ({ rule }) => rule).values()].map(([first, ...rest]) => ({
    first,
    label: tr(first.title) + (rest.length > 0 ? ` ×${count(rest.length + 1)}` : ''),
  }));
