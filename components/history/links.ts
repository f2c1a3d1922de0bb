import { withParams } from '@/components/api';

export const sessionHref = (session_id: string, agent_id: string, view?: 'receipt') =>
  withParams('/history/session', { session_id, agent_id, view });
