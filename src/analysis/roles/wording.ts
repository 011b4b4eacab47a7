// How prompts are worded, in English and Chinese: what gives an order, and what only informs.

const JOB_STEMS =
  'plan|writ|rewrit|edit|review|critic|critiqu|judg|evaluat|grad|scor|check|verif|validat|research|summar|translat|' +
  'classif|extract|rout|analy|cod|test|execut|work|manag|supervis|orchestrat|moderat|draft|revis|design|coordinat|' +
  'proofread|triag|search|rank|debat|teach|tutor';
const JOB_ENDINGS = 'e|y|s|[nd]?[eo]r|[nd]?ing|ion|ator|st|[sz]e|i[sz](?:e|er)|ier|ication';
const CHINESE_JOBS =
  '規劃|规划|撰寫|撰写|編劇|编剧|編輯|编辑|評審|评审|評分|评分|審查|审查|審核|审核|裁判|執行|执行|翻譯|翻译|摘要|總結|总结|分類|分类|檢查|检查|研究|分析|校對|校对|改寫|改写';
const JOB_WORD = new RegExp(`\\b(?:${JOB_STEMS})(?:${JOB_ENDINGS})?\\b|${CHINESE_JOBS}`, 'gi');

export const jobWordsIn = (text: string): string[] => text.match(JOB_WORD) ?? [];

const ORDERS =
  'act|add|analy[sz]e|answer|argue|ask|assess|avoid|be|break|build|call|carry|check|choose|cite|classify|compare|compose|' +
  'convert|correct|create|criti\\w+e|decide|describe|do|draft|edit|ensure|evaluate|explain|extract|find|fix|focus|follow|' +
  'format|generate|give|grade|help|identify|improve|include|judge|keep|list|make|outline|output|pick|plan|polish|produce|' +
  'proofread|propose|provide|rank|rate|read|recommend|reply|research|respond|return|review|revise|rewrite|route|say|score|' +
  'search|select|speak|suggest|summari[sz]e|take|tell|think|translate|turn|use|verify|write';
const LEAD_IN = '(?:(?:please|now|then|first|always|never|only) |(?:given|based on|using) [^,]{1,60}, )*';
const ORDER = new RegExp(
  `^[\\s#*>-]*(?:${LEAD_IN}(?:${ORDERS})\\b|[請请把將将替幫帮寫写]|回答|回覆|回复|輸出|输出|列出|找出|判斷|判断|根據|根据|${CHINESE_JOBS})`,
  'i',
);

export const isOrder = (sentence: string): boolean => ORDER.test(sentence);

/** Verbs that open the steps of any recipe or manual as often as a prompt's. */
export const EVERYDAY_ORDER =
  /^\W*(?:please )?(?:add|ask|avoid|be|break|call|carry|check|choose|do|ensure|follow|keep|make|pick|select|take|turn|use)\b|^[請请把將将]/i;

/** What follows it is the name of a job. */
export const PERSONA = /^[\s#*>-]*(?:you(?: are|'re|’re)|act as|your role is)\s|^[\s#*>-]*[你您](?:是|扮演|擔任|担任)/i;

/** A label such as "Task", whose value is the job and nothing that was filled in. */
export const JOB_LABEL =
  /\b(?:role|task|job|goal|objective|instructions?|mode|step|stage|phase|agent|persona|duty|action|rules?|focus|criteri\w+|output|format)\b|角色|任務|任务|職責|职责|目標|目标|指示|指令|模式|步驟|步骤|階段|阶段|規則|规则|身分|身份|工作|輸出|输出/i;

/** A label under which an app puts what it looked up or was given. */
export const DATA_LABEL =
  /^(?:[\w'’]+[ _-]){0,4}(?:context|documents?|docs?|sources?|passages?|excerpts?|snippets?|chunks?|results?|memory|memories|notes|facts|history|knowledge(?: base)?|information|data|profile|articles?|text|content|transcript|references?|question|query|topic|input|draft|feedback|user|customer|name)(?:[ _]?\d+)?$|^.{0,8}(?:資料|资料|資訊|信息|文件|文檔|文档|內容|内容|上下文|背景|結果|结果|記憶|记忆|紀錄|記錄|记录|知識|知识|主題|主题|問題|问题|草稿|使用者|用戶|用户|姓名)(?:如下)?$/i;

const ADDRESS =
  /\b(?:you|your|must|should|(?:task|job|goal|role) is|(?:the|this) (?:assistant|agent))\b|任務|任务|職責|职责|[你您請请]|必須|必须|務必|务必|不要|負責|负责/i;
const STATEMENT = /\b(?:is|are|was|were|has|have|had)\b|^\W*(?:the|an?|it|its|this|there|in)\s|[是有在於于的了].*。$/i;

/** Whether a sentence says something of the world, as retrieved text does, and asks nothing of the model. */
export const isStatement = (sentence: string): boolean => STATEMENT.test(sentence) && !isInstructing(sentence);

export function isInstructing(sentence: string): boolean {
  const [label = '', value = ''] = labelled(sentence) ?? [];
  return isOrder(sentence) || ADDRESS.test(sentence) || isOrder(value) || namesJob(label);
}

export const namesJob = (label: string): boolean =>
  !DATA_LABEL.test(label) && (JOB_LABEL.test(label) || jobWordsIn(label).length > 0);

/** The label and the value of "Label: value", "# Label" or "【Label】value". */
export function labelled(text: string): [string, string] | null {
  const found =
    /^[\s#*>-]{0,8}([\p{L}][\p{L}\d _'’-]{0,40}?)\*{0,2}\s?(?::(?!\/\/)|：)\*{0,2}(.*)$/su.exec(text) ??
    /^\s{0,8}[[【]([\p{L}][^\]】]{0,30})[\]】](.*)$/su.exec(text) ??
    /^\s{0,8}#+ (.{1,40})()$/.exec(text);
  return found ? [found[1]?.trim() ?? '', found[2]?.trim() ?? ''] : null;
}

export const sentencesOf = (text: string): string[] =>
  text
    .split(/\n|(?<=[^\d][.!?]|\d\d[.!?])\s+|(?<=[。！？])/)
    .map((sentence) => sentence.trim())
    .filter(Boolean);
