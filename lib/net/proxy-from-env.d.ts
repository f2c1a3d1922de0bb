// The package ships no types.
declare module 'proxy-from-env' {
  /** Empty when the address is to be called directly. */
  export function getProxyForUrl(url: string): string;
}
