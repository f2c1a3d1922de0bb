import { singleton } from '@/lib/runtime/singleton';

/**
 * Starts all that runs behind the routes, once in a process. `doorward serve` asks before `instrumentation.ts`
 * does, so that a fault ends the start before the port is taken. The second caller then loads no second copy.
 */
export const boot = () => singleton('boot', async () => (await import('./start')).start());
