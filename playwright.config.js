import { defineConfig } from '@playwright/test';
import { quickLaunchOptions } from './tests/support/chromium';

export default defineConfig({
  testDir: 'e2e',
  workers: Number(process.env.TEST_WORKERS ?? 1),
  timeout: 120_000,
  expect: { timeout: 20_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  use: {
    launchOptions: quickLaunchOptions,
    viewport: { width: 1440, height: 900 },
    screenshot: 'only-on-failure',
  },
});
