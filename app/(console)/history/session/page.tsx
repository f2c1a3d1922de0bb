export { SessionPage as default } from '@/components/history/session-page';
