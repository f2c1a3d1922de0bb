const TRACEPARENT = /^(?!ff)[\da-f]{2}-(?!0{32})([\da-f]{32})-(?!0{16})([\da-f]{16})-([\da-f]{2})(?:-|$)/;

/** A W3C `traceparent` header, as version 00. A malformed one is ignored, as the standard asks. */
export function traceparentIn(header: string | null): string | undefined {
  const found = header && TRACEPARENT.exec(header);
  return found ? `00-${found.slice(1).join('-')}` : undefined;
}
