export const STAGING_FILE = 'archive.zip';

/** A page cannot tell when a download has finished, so the staged archive is removed only once it is this old. */
export async function removeStagedArchive(olderThanMs: number): Promise<void> {
  const folder = await navigator.storage.getDirectory();
  const staged = await folder.getFileHandle(STAGING_FILE).catch(() => null);
  if (staged && Date.now() - (await staged.getFile()).lastModified >= olderThanMs)
    await folder.removeEntry(STAGING_FILE);
}
