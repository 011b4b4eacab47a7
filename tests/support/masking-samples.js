// Every key here is made up. Those with a provider's prefix are put together so that no scanner takes them for real.
export const HEX = '9f2c47d1b08e4a6fa3c5e7d9016b8f24';
const TAIL = 'Zx9aB3dE5fG7hI1jK2lM4nO6pQ8rS0tU';
const PREFIXES =
  'sk- sk-proj- sk-ant-api03- sk_live_ gsk_ hf_ ghp_ github_pat_ xai- pplx- nvapi- r8_ tvly- AIza AQ. ya29.';

const around = (secret, texts) => texts.map((text) => [text.replace('§', secret), secret]);

/** A text, and the part of it that gives itself away as a key. */
export const KEYS = [
  ...PREFIXES.split(' ').map((prefix) => [`金鑰${prefix}${TAIL}。`, prefix + TAIL]),
  ...around(`AKIA${'Q7RZ2M4XW9TB5KLP'}`, ['id §']),
  ...around(`eyJ${TAIL}.eyJ${TAIL}.${TAIL}`, ['a JWT, §, expired']),
  ...around(HEX, [
    ...['key', 'subscription-key', 'code', 'auth_token', 'client_secret', 'apiKey', 'sig', 'X-Amz-Signature'].map(
      (name) => `https://example.org/v1?a=1&${name}=§&b=2`,
    ),
    ...['apikey', 'token', 'password', 'access_token', 'clientSecret'].map((name) => `{"${name}": "§"}`),
    'Authorization: Bearer §',
    'it was refused with Bearer §.',
    'x-api-key: §',
    'export AZURE_OPENAI_KEY=§',
    "Client(api_key='§')",
  ]),
  ...around('dXNlcjpodW50ZXIyMDI0', ['Authorization: Basic §']),
  ...around('Tr0ub4dor&3!', ['{"password":"§"}']),
  ...around('amy:hunter2', ['postgres://§@db.example.org/shop']),
  ...around(`${TAIL}${TAIL}\n${TAIL}==`, [`-----BEGIN PRIVATE ${'KEY'}-----\n§\n-----END PRIVATE KEY-----`]),
];

/** A text, and the part of it that is stored but not published. */
export const PRIVATE = [
  ...['nas.local', 'Amys-MacBook.local', 'db.prod.internal', 'printer.lan', 'box.duckdns.org', 'pi.tail1234.ts.net']
    .concat('10.0.0.5', '192.168.1.20', '172.31.255.1', '100.101.102.103')
    .flatMap((host) => around(host, ['ask § today', 'http://§:8080/v1', 'It is on §.'])),
  ...around('Acme.Corp', ['https://§/wiki', 'amy@§']),
  ...around('[fd12:3456::1]', ['http://§/v1']),
  ...around('home/amy', ['/§/notes', 'cd /§', 'file:///§/a.png', 'PATH=/bin:/§/bin', '/var/§/x']),
  ...around('Users/amy', ['at "/§/a.js"', '/mnt/c/§/x', 'C:/§/x']),
  ...around('Users\\nina lee', ['C:\\§\\notes']),
];

export const ORDINARY = [
  'Ring Bearer disappeared.',
  'Bearer authentication uses a Bearer token-based-scheme',
  'the standard-bearer internationalization',
  'Authorization: Bearer YOUR_ACCESS_TOKEN',
  'https://news.example.org/sk-hynix-quarterly-earnings',
  'sk-hynix-hbm3e-2025-q1-results, sk-telecom-announces-5g-plan',
  'sk-learn-classification-tutorial',
  'sk-xxxxxxxxxxxxxxxxxxxxxxxx, sk-no-key-required',
  'a risk-adjusted-performance-measure',
  'hf_hub_download_with_retries, npm_config_registry_timeout, xai-explainable-models-for-beginners',
  '/i18n?key=messages&code=zh-Hant-TW&token=checkout.title',
  'https://shop.example.com/?code=SUMMER2025&sort_key=created_at',
  `https://example.org/list?page_token=${HEX}`,
  `commit ${HEX}, {"id":"${HEX}","signature":"${TAIL}","cache_key":"${HEX}"}`,
  '{"key":"D major","token":" Horizonte","code":"invalid_api_key","password":"Password","max_tokens":100000000}',
  'api_key = os.environ["OPENAI_API_KEY"]; apiKey: process.env.KEY2; secret = base64.b64decode(x)',
  'The secret: friendship. Password: required',
  'postgres://user:password@localhost/db',
  'threading.local(), threading.local, self.local = 1, time.Local, chrome.storage.local',
  'Acme.Corp, Foo.Internal, .env.local, settings.local.json, import okhttp3.internal, jdk.internal',
  '10.0.19045.3803, 10.0.300.1, 1.10.2.3.4, v10.1.2.3, version 10.2.0.4, 110.1.2.3, 8.8.8.8',
  'charts.net and local.example.org',
  'shop.example.com/users/amy/list, GET /users/42/orders, https://example.org/Users/amy/',
  'https://example.org/home/garden/tools, src/pages/home/parts/a.ts, /home/index.html',
  '100% sure, 50%ab, a\\nb, &amp; \\u00e9',
];
