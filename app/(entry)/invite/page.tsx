export { InvitePage as default } from '@/components/team/invite-page';
