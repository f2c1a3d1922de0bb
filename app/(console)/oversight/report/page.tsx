export { ReportPage as default } from '@/components/oversight/report-page';
