import { spawn } from 'node:child_process';

/** Print the address too, so that a failure here costs only a click. */
export function openInBrowser(address: string): void {
  const [program, ...words] =
    process.platform === 'win32'
      ? (['rundll32', 'url.dll,FileProtocolHandler'] as const)
      : ([process.platform === 'darwin' ? 'open' : 'xdg-open'] as const);
  spawn(program, [...words, address], { stdio: 'ignore', detached: true })
    .on('error', () => undefined)
    .unref();
}
