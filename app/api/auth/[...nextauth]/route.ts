import { handleAuth } from '@/lib/auth/next-auth';
import { admit } from '@/lib/gateway/team/admit';

const handle = (request: Request) => handleAuth(request, admit);

export { handle as GET, handle as POST };
