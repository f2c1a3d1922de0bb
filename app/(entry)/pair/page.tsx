export { PairPage as default } from '@/components/team/pair-page';
