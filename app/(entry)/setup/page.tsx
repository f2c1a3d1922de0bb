export { SetupPage as default } from '@/components/entry/setup-page';
