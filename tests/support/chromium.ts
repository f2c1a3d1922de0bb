import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

const onPath = (names) =>
  (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find((path) => existsSync(path));

/** The whole browser. Without one on PATH, Playwright uses the build that it downloaded. */
export const launchOptions = {
  executablePath: onPath(NAMES),
  args: ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update'],
};

/** The headless shell opens pages faster. Tests of the installed app launch the whole browser themselves. */
export const quickLaunchOptions = {
  ...launchOptions,
  executablePath: onPath(['chromium-headless-shell']) ?? launchOptions.executablePath,
};
