import { expect, test } from 'vitest';
import { safeEmbed } from '../../../src/export/embed.ts';

test('the embed gets a fixed height, and loses its AI button, its script and its style', () => {
  const embed =
    '<div class="phone"><div class="screen"><div class="ai-fab">AI</div>hi</div></div><script>play()</script>\n<style>a{b:c}</style>';
  expect(safeEmbed(embed)).toEqual({
    html: '<div class="phone fixedh"><div class="screen" style="height: 768px;">hi</div></div>',
    css: 'a{b:c}',
  });
});

test('the app’s own drawing comes through', () => {
  const markup =
    '<div class="msg" style="--tilt: 0.84deg; background-image: url(&#x22;data:image/png;base64,AAAA&#x22;);"><img alt="" src="data:image/webp;base64,AAAA"><svg viewBox="0 0 24 24" stroke-width="2" stroke-linejoin="round" fill="none"><path d="M1 2"></path></svg></div>';
  expect(safeEmbed(markup).html).toBe(markup);
});

test.each([
  ['<img src=x onerror=alert(1)>', '<img>'],
  ['<img src="https://example.org/pixel">', '<img>'],
  ['<a href="javascript:alert(1)">x</a>', 'x'],
  ['<svg onload=alert(1)><animate onbegin=alert(1) /></svg>', '<svg></svg>'],
  ['<svg><path fill="url(https://example.org/a)"/></svg>', '<svg><path></path></svg>'],
  [
    '<iframe srcdoc="<script>1</script>"></iframe><link rel=preconnect href=//example.org><meta http-equiv=refresh>',
    '',
  ],
  [
    '<div id="timeline" style="position:fixed;background:url(//example.org);color:red">x</div>',
    '<div style="color:red;">x</div>',
  ],
  ['<div style="background:\\75rl(//example.org)">x</div>', '<div>x</div>'],
  ['<img alt="<script>"><img alt="</script>">', '<img alt="&lt;script>"><img alt="</script>">'],
])('%s is made inert', (markup, safe) => {
  expect(safeEmbed(markup).html).toBe(safe);
});
