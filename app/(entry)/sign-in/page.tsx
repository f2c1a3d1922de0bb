export { SignInPage as default } from '@/components/entry/sign-in-page';
