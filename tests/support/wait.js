export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Gives the first truthy result of `check`. It asks less often as time goes by, which leaves the CPU to the work. */
export async function until(check, patience = 30_000) {
  const deadline = Date.now() + patience;
  for (let pause = 20; Date.now() < deadline; pause = Math.min(pause * 1.5, 200)) {
    const result = await check();
    if (result) return result;
    await sleep(pause);
  }
  throw new Error(`Still false: ${check}`);
}
