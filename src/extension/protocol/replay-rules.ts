// Cuts a replaying tab off from providers in the browser's network layer, which also covers what our page script cannot
// see: workers, frames of other sites, and synchronous requests. They are session rules, so none outlasts the browser.
import browser, { type DeclarativeNetRequest } from 'webextension-polyfill';

type Rule = DeclarativeNetRequest.Rule;
type Condition = Rule['condition'];

/** A rule of a higher priority wins. */
const [REFUSED_BY_DEFAULT, ALLOWED, PROVIDER] = [1, 2, 3];
/** The browser gives the requests of shared workers and service workers this tab id. */
const NO_TAB = -1;
const [MOST_RECORDED_PATHS, MOST_ALLOWED] = [100, 200];

/** Running a model takes a POST or a WebSocket. These lists also block a provider's other requests, such as polls. */
const PROVIDER_DOMAINS = [
  'api.openai.com',
  'api.anthropic.com',
  'generativelanguage.googleapis.com',
  'aiplatform.googleapis.com',
  'openai.azure.com',
  'openrouter.ai',
  'ai-gateway.vercel.sh',
  'api.groq.com',
  'api.mistral.ai',
  'api.deepseek.com',
  'api.x.ai',
  'api.cohere.com',
  'api.together.xyz',
  'api.replicate.com',
];
const PROVIDER_PATHS = [
  '/chat/completions',
  '/v1/responses',
  '/v1/batches',
  '/v1/messages/batches',
  '/v1/realtime',
  '/images/jobs',
];

const rule = (priority: number, type: Rule['action']['type'], condition: Condition): Rule => ({
  // The id is random, because the viewer and the background both add rules and share no counter.
  id: 1 + ((crypto.getRandomValues(new Uint32Array(1))[0] ?? 0) % 2_000_000_000),
  priority,
  action: { type },
  condition,
});

const rulesOfTab = async (tabId: number) =>
  (await browser.declarativeNetRequest.getSessionRules()).filter(({ condition }) => condition.tabIds?.includes(tabId));

async function replaceRules(tabId: number, addRules: Rule[]): Promise<void> {
  const removeRuleIds = (await rulesOfTab(tabId)).map(({ id }) => id);
  if (addRules.length + removeRuleIds.length > 0)
    await browser.declarativeNetRequest.updateSessionRules({ removeRuleIds, addRules });
}

/** The addresses of a recording's calls, without their queries. */
export const recordedPaths = (urls: string[]): string[] =>
  [...new Set(urls.flatMap((url) => URL.parse(url) ?? []).map(({ origin, pathname }) => origin + pathname))]
    .filter((path) => path.startsWith('http'))
    .slice(0, MOST_RECORDED_PATHS);

/** The page's files still load, since a GET passes unless it goes to a provider. */
export function blockProviders(tabId: number, origin: string, recorded: string[]): Promise<void> {
  const site = [new URL(origin).hostname];
  const [inTab, withWorkers] = [{ tabIds: [tabId] }, { tabIds: [tabId, NO_TAB] }];
  const ofSite = { ...withWorkers, initiatorDomains: site };
  const fetches: Condition = { resourceTypes: ['xmlhttprequest', 'websocket', 'ping', 'other'] };
  // The site's own address may serve more than its model, so it is left to the default rule.
  const elsewhere = recorded.filter((path) => !path.startsWith(`${origin}/`));
  return replaceRules(tabId, [
    ...[inTab, ofSite].flatMap((who) => [
      rule(REFUSED_BY_DEFAULT, 'block', { ...who, requestMethods: ['post'] }),
      // A development server reloads its page over a WebSocket.
      rule(REFUSED_BY_DEFAULT, 'block', { ...who, resourceTypes: ['websocket'], excludedRequestDomains: site }),
      ...PROVIDER_PATHS.map((urlFilter) => rule(PROVIDER, 'block', { ...who, ...fetches, urlFilter })),
    ]),
    // A sign-in page, or any other site that the tab goes on to, works as always.
    rule(ALLOWED, 'allowAllRequests', { ...inTab, resourceTypes: ['main_frame'], excludedRequestDomains: site }),
    // The shared worker of another site's frame cannot be told from one of another tab, so these rules cover all workers.
    rule(PROVIDER, 'block', { ...withWorkers, ...fetches, requestDomains: PROVIDER_DOMAINS }),
    ...elsewhere.flatMap((path) =>
      [`|${path}|`, `|${path}?`].map((urlFilter) => rule(PROVIDER, 'block', { ...withWorkers, ...fetches, urlFilter })),
    ),
  ]);
}

export const unblockProviders = (tabId: number): Promise<void> => replaceRules(tabId, []);

/** Lets through a POST whose body the page script has checked, and which does not call a model. */
export async function allowPost(tabId: number, url: string): Promise<void> {
  const urlFilter = `|${url.replace(/#.*/s, '')}|`;
  const rules = await rulesOfTab(tabId);
  const allowed = rules.filter(({ action }) => action.type === 'allow');
  if (rules.length === 0 || allowed.some(({ condition }) => condition.urlFilter === urlFilter)) return;
  await browser.declarativeNetRequest.updateSessionRules({
    removeRuleIds: allowed.length < MOST_ALLOWED ? [] : allowed.slice(0, 1).map(({ id }) => id),
    addRules: [rule(ALLOWED, 'allow', { tabIds: [tabId, NO_TAB], urlFilter, requestMethods: ['post'] })],
  });
}
