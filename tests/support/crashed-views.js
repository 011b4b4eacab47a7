// A view that throws is replaced by a note, and the page goes on. Any test during which that happens must still fail.
const crashes = [];

export const takeCrashes = () => crashes.splice(0);

export function failingOnCrash(page) {
  page.on('console', (message) => {
    if (message.text().startsWith('A view crashed')) crashes.push(`${page.url()} ${message.text()}`);
  });
  return page;
}
