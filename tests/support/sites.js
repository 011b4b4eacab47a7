/** Adds a site as the popup does. Beyond loopback, its host must have been allowed first. */
export const addSite = ({ viewer }, origin) =>
  viewer.evaluate(async (site) => {
    await chrome.storage.session.set({ 'asked-site': site });
    await chrome.runtime.sendMessage({ type: 'sites-changed' });
  }, origin);
