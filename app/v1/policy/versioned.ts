import { z } from 'zod';
import { jsonObject } from '@/lib/wire/kinds/common';

export const versioned = z.object({ version: z.int(), document: jsonObject });
