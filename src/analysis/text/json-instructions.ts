// Tells a prompt that orders a reply in JSON from one that only mentions JSON.
import type { Message, ModelRequest } from '../../model/provider.ts';
import { memoize } from '../../util/memoize.ts';
import { isInstruction } from '../threads/message-history.ts';

const FILLER = String.raw`(?:(?:me|us|back|only|just|strictly|exactly|always|a|an|one|the|this|single|valid|strict|raw|pure|plain|compact|minified|well-formed|following|nothing but)\s+){0,5}`;
const ANSWER = String.raw`(?:(?:your|the|all|each|every)\s+(?:\w+\s+)?(?:answer|repl(?:y|ie)|response|output|result|verdict)s?)`;
/** An order starts its clause, so "The API can return JSON" is not one. */
const IMPERATIVE_START = String.raw`(?:^[\W\d]{0,8}|[:,;–—]\s*|\b(?:please|and|then|always|only|you(?: must| should| will| shall| are to| need to| have to)?)\s+)`;
const AS_JSON = String.raw`(?:in|with|as|using)\s+${FILLER}`;
const JSON_ITSELF = String.raw`json\b(?![-.]\w|\s*(?:lines|files?|parser|pars\w+|library|tutorial)\b)`;
const DEMANDS = [
  String.raw`${IMPERATIVE_START}(?:reply|respond|answer)\s+${FILLER}(?:${AS_JSON})?${JSON_ITSELF}`,
  String.raw`${IMPERATIVE_START}(?:return|output|emit)\s+${FILLER}(?:${AS_JSON})?${JSON_ITSELF}`,
  String.raw`${IMPERATIVE_START}(?:give|provide|format|write)\s+(?:${ANSWER}|it|them)\s+${FILLER}${AS_JSON}${JSON_ITSELF}`,
  String.raw`${IMPERATIVE_START}(?:return|output|extract|reply with|respond with)\s(?:\{.{0,200}\}|[\w ]{1,60})\s(?:as|in)\s+${FILLER}${JSON_ITSELF}`,
  String.raw`${ANSWER}\s+(?:must|should|has to|shall)\s+(?:always\s+|only\s+)?be\s+${FILLER}(?:(?:formatted\s+)?${AS_JSON})?${JSON_ITSELF}`,
  String.raw`(?:^\W{0,8}|[:,(]\s*)(?:json only|only json)\s*(?:[.!:,)]|please|$)`,
  String.raw`^\W{0,8}(?:output|response|reply|answer) format\W{1,6}${FILLER}${JSON_ITSELF}`,
  '(?:^|[，,：:、(（]|[只僅仅請请]|必[須须]|務必|务必|一律|直接)\\s*能?(?:回覆|回复|回傳|回传|返回|輸出|输出|回答|回)\\s*(?:一[個个份段]|[純纯]|合法|有效|嚴格|严格|以下|下列|如下|的|\\s){0,6}json',
  '(?:^|[，,：:、]|[只僅仅請请]|必[須须]|務必|务必|一律|嚴格|严格)\\s*(?:以|用|使用|按照?)[^，,。]{0,6}json\\s*(?:格式|形式|物件|对象|陣列|数组)?\\s*[來来]?(?:回覆|回复|回傳|返回|輸出|输出|回答|作答)',
  '(?:回覆|回复|輸出|输出|回答)(?:格式)?(?:必[須须]|只能|一律)[是為为][^，,。]{0,6}json',
].map((source) => new RegExp(source, 'i'));

/** Before the order, these words make it conditional, or address it to something other than the model. */
const CONDITION =
  /\b(if|when|whenever|unless|otherwise|either|may|might|how|why|whether|to (use|call|invoke)|(tools?|apis?|function|endpoint|script|server|handler|program)s? (that|which|to|will|should|must|takes?|accepts?|reads?|fetch(es)?))\b|如果|若|假如|[時时][，,]|如何|怎[麼么]|函[式數数]|程[式序]/i;
/** In the order's own clause, these words cancel it. */
const NEGATION = /\b(never|not|don't|can|could)\b|不要|[別别勿]|不[可得能用必]/i;
const TRAILING_CONDITION =
  /\b(if|when|unless|otherwise|or (in |as |with )?(plain|text|prose|markdown|yaml|xml|csv))\b|[?？]$|除非|否[則则]/i;
const PROSE_WANTED =
  /\b(in|as|with) (plain (text|english|words)|prose)\b|\b(no|not|without|instead of) (\w+ ){0,2}json|純文字|纯文本|不[要用].{0,4}json/i;
/** A prompt that offers another way of answering leaves the choice to the model. */
const ALTERNATIVE_FORMAT =
  /\b(otherwise|else),? (just |simply )?(reply|respond|answer)\b(?![^.\n]*json)|否[則则].{0,4}(回答|回覆|回复)/i;
const QUOTED = /```[\s\S]*?```|"""[\s\S]*?"""|"[^"\n]{12,400}"|“[^”\n]{12,400}”|「[^」\n]{6,400}」/g;
const LONGEST_SENTENCE = 600;

function isDemand(sentence: string): boolean {
  if (!/json/i.test(sentence)) return false;
  return DEMANDS.some((demand) => {
    const found = demand.exec(sentence);
    if (!found) return false;
    const end = found.index + found[0].length;
    const lead = sentence.slice(0, end);
    if (CONDITION.test(lead) || NEGATION.test(lead.split(/[,;:，；：]/).at(-1) ?? '')) return false;
    return !TRAILING_CONDITION.test(sentence.slice(end).replace(/[{[].*/, ''));
  });
}

function demandIn(text: string): string | undefined {
  if (!/json/i.test(text) || ALTERNATIVE_FORMAT.test(text)) return undefined;
  const sentences = text.replace(QUOTED, '\n').split(/\n|(?<=[.!?])\s|(?<=[。！？])/);
  return sentences.map((sentence) => sentence.trim().slice(0, LONGEST_SENTENCE)).find(isDemand);
}

const demandInMessage = memoize(({ text }: Message) => demandIn(text));

const latestUserText = ({ messages }: ModelRequest) => messages.findLast(({ role }) => role === 'user')?.text ?? '';

/** The sentence of the system prompt that orders JSON, unless the latest user message asks for prose. */
export function systemJsonDemand(request: ModelRequest): string | undefined {
  const demand = request.messages.filter(isInstruction).map(demandInMessage).find(Boolean);
  return demand && !PROSE_WANTED.test(latestUserText(request)) ? demand : undefined;
}

/** The sentence of the latest user message that orders JSON. It may be part of a text that was pasted in. */
export const userJsonDemand = (request: ModelRequest): string | undefined => demandIn(latestUserText(request));
