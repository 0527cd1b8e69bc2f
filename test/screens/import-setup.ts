import type { Page } from 'playwright-core';

/** Gives the page what the desktop app's preload script does, with pickers that answer these paths. */
export async function asDesktopApp(page: Page, picked: { folder: string; file?: string }) {
  await page.addInitScript(({ folder, file = null }) => {
    let startsAtLogin = false;
    window.paneldesk = {
      chooseFolder: async () => folder,
      chooseFile: async () => file,
      pathOf: ({ name }) => `${folder}/${name}`,
      showInFolder: async () => {},
      startsAtLogin: async () => startsAtLogin,
      setStartsAtLogin: async (enabled) => (startsAtLogin = enabled),
    };
  }, picked);
  await page.reload();
}

/** Drags files and folders from the disk onto the page, as from a file manager. */
export async function drop(page: Page, ...files: string[]) {
  await page.locator('input[webkitdirectory]').waitFor({ state: 'attached' });
  const session = await page.context().newCDPSession(page);
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
    await session.send('Input.dispatchDragEvent', {
      type,
      x: 600,
      y: 250,
      data: { items: [], files, dragOperationsMask: 1 },
    });
}

export async function pick(page: Page, label: string, files: string | string[]) {
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    page.getByRole('button', { name: label }).click(),
  ]);
  await chooser.setFiles(files);
}

/** The size of each list that an import's screen offers. */
export async function listSizes(page: Page) {
  const labels = await page.getByRole('group', { name: 'Which files' }).getByRole('button').allTextContents();
  return Object.fromEntries(labels.map((label) => [label.replace(/ \d+$/, ''), Number(label.split(' ').at(-1))]));
}
