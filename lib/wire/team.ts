import { z } from 'zod';
import { ROLES } from '@/lib/core/vocabulary';
import { emailSchema, groupSchema, nameSchema, passwordSchema } from './access';

const time = z.iso.datetime();
const role = z.enum(ROLES);

export const memberSchema = z
  .object({
    id: z.uuid(),
    name: z.string(),
    email: z.string(),
    role,
    groups: z.array(z.string()),
    joined_at: time,
    push: z
      .enum(['on', 'failing', 'off'])
      .optional()
      .describe('For admins: whether a push reaches a device of theirs'),
  })
  .meta({ id: 'Member' });
export type Member = z.infer<typeof memberSchema>;
export const memberPatch = z.object({
  role: role.optional(),
  groups: z.array(groupSchema).max(100).optional(),
});
export type MemberPatch = z.infer<typeof memberPatch>;

export const invitationBody = z.object({ email: emailSchema, role });
export type InvitationBody = z.infer<typeof invitationBody>;
export const invitationSchema = z.object({ id: z.uuid(), email: z.string(), role, expires_at: time });
export type Invitation = z.infer<typeof invitationSchema>;

const link = { code: z.string().describe('Shown once'), url: z.string() };
export const newInvitationSchema = invitationSchema.extend(link);
export type NewInvitation = z.infer<typeof newInvitationSchema>;

export const codeBody = z.object({ code: z.string().min(1).max(200) });

export const invitationOfferSchema = z.object({
  tenant_name: z.string(),
  email: z.string(),
  role,
  account: z.enum(['none', 'password', 'sso']).describe('How this address signs in today'),
  sso: z.string().nullable().describe("The name of the server's single sign-on, if it has one"),
});
export type InvitationOffer = z.infer<typeof invitationOfferSchema>;

export const acceptBody = codeBody.extend({
  name: nameSchema.optional(),
  password: z
    .string()
    .max(1024)
    .optional()
    .describe("A new account's password, or the existing one's. Absent for single sign-on"),
});
export type AcceptBody = z.infer<typeof acceptBody>;

export const pairingSchema = z.object({ id: z.uuid(), expires_at: time, used: z.boolean() });
export type Pairing = z.infer<typeof pairingSchema>;
export const newPairingSchema = pairingSchema.extend({
  ...link,
  reachable: z.boolean().describe("False when the address works only on the server's own machine"),
});
export type NewPairing = z.infer<typeof newPairingSchema>;

export const pairingOfferSchema = z.object({ email: z.string(), tenant_name: z.string() });
export type PairingOffer = z.infer<typeof pairingOfferSchema>;

export const deviceSchema = z.object({
  id: z.uuid(),
  method: z.string().describe('`credentials`, `oidc` or `pairing`'),
  user_agent: z.string(),
  current: z.boolean(),
  push: z.boolean(),
  last_seen_at: time,
  expires_at: time,
});
export type Device = z.infer<typeof deviceSchema>;

export const accountPatch = z.object({ name: nameSchema.optional(), mine_only: z.boolean().optional() });
export type AccountPatch = z.infer<typeof accountPatch>;
export const passwordBody = z.object({ current: z.string().max(1024), password: passwordSchema });
