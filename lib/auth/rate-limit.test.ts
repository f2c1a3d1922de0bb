import { expect, onTestFinished, test, vi } from 'vitest';
import { countCall } from './rate-limit';

test('the minute stays a minute when the clock is set back', () => {
  vi.stubEnv('DOORWARD_RATE_LIMIT', '1');
  vi.useFakeTimers({ toFake: ['Date', 'performance'] });
  onTestFinished(() => void vi.useRealTimers());
  countCall('key');
  vi.setSystemTime(Date.now() - 3 * 86_400_000);
  expect(() => countCall('key')).toThrow(/over its limit/);
  vi.advanceTimersByTime(60_000);
  expect(() => countCall('key')).not.toThrow();
});
