// Providers answer under a fuller name than they are asked by. Two names are two models only where they disagree.

/** Names that leave the choice to the provider, or that stand for something of the user's own. */
const STANDS_IN =
  /(^|[/_-])(auto|router|default)($|[/:_-])|^openrouter\/free$|@preset\/|^arn:|^ep-|^\d+$|\/deployments\//;

/** Words that come and go between the names of one model. */
const FILLER = /^(latest|preview|exp|experimental|beta|chat|instruct|it|turbo|versatile|instant|meta|hf|gguf|maas)$/;

/** Words that make another model of a name that they are added to. */
const VARIANT =
  /^(mini|nano|micro|tiny|lite|small|medium|large|flash|air|pro|plus|max|ultra|haiku|sonnet|opus|luna|terra|codex|coder|audio|image|vision|search|distill|guard)$/;

const SIZE = /^(\d+x)?\d+[bm]$/;

function partsOf(model: string) {
  const parts = model
    .toLowerCase()
    .replace(/^.*\//, '')
    // Bedrock puts a region and the maker before a name, and its own revision and a size of context after it.
    .replace(/^(?:[a-z-]+(?:21)?\.)+([a-z].*?)(?:-v?\d+:\d+(?::\w+)?|-v1)?$/, '$1')
    .replace(/-v\d+:\d+$/, '')
    .replace(/:[a-z]+$/, '')
    .replace(/[-@](\d{4}-\d\d-\d\d|\d\d-\d\d(\d\d)?|\d{3,})(?=$|[-:@])/g, '')
    .replace(/([a-z]{3}|\bv)(?=\d)/g, '$1-')
    .replace(/(?<=\d)p(?=\d)/g, '.')
    .split(/[^\p{L}\d]+/u)
    .filter((part) => part && part !== 'v' && !FILLER.test(part));
  const isNumber = (part: string) => /^\d+$/.test(part);
  return {
    version: parts.filter(isNumber).join('').replace(/0$/, ''),
    words: parts.filter((part) => !isNumber(part)),
  };
}

/** Whether a reply that names `got` can be from the model that was asked for. */
export function mayBeSameModel(asked: string, got: string): boolean {
  if (STANDS_IN.test(asked.toLowerCase())) return true;
  // These two name whichever model DeepSeek serves at the time.
  if (/(^|\/)deepseek-(chat|reasoner)$/i.test(asked)) return /deepseek/i.test(got);
  const [wanted, given] = [partsOf(asked), partsOf(got)];
  const sized = given.words.some((word) => SIZE.test(word));
  return (
    (!wanted.version || wanted.version === given.version) &&
    wanted.words.every((word) => given.words.includes(word) || (SIZE.test(word) && !sized)) &&
    !given.words.some((word) => VARIANT.test(word) && !wanted.words.includes(word))
  );
}
