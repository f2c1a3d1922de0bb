'use client';

import { Upload } from 'lucide-react';
import { toast } from 'sonner';
import { api } from '@/components/api';
import { FormDialog } from '@/components/form';
import { Button, Field, Input, plural, Textarea } from '@/components/ui';
import { messageOf } from '@/lib/core/errors';
import type { Imported } from '@/lib/wire/registry';

async function textOf(file: File): Promise<string> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8';
  return new TextDecoder(encoding).decode(bytes);
}

function documentsIn(name: string, text: string) {
  try {
    return [JSON.parse(text.trim()) as unknown].flat().map((document) => ({ name, document }));
  } catch (error) {
    throw new Error(`${name} is not JSON: ${messageOf(error)}.`);
  }
}

async function importFrom(form: FormData): Promise<Imported> {
  const pasted = String(form.get('pasted')).trim();
  const found = pasted ? documentsIn('The pasted text', pasted) : [];
  for (const file of form.getAll('files'))
    if (file instanceof File && file.name) found.push(...documentsIn(file.name, await textOf(file)));
  if (found.length === 0) throw new Error('Choose a file or paste a document.');
  return api.post('/v1/registry/import', {
    documents: found.map(({ document }) => document),
    names: found.map(({ name }) => name),
  });
}

export function ImportDialog() {
  return (
    <FormDialog
      wide
      title="Import pwcli-core JSON"
      description="Adapters, primitives, redaction policies and intents. One fault refuses them all."
      trigger={
        <Button variant="primary" icon={Upload}>
          Import
        </Button>
      }
      action="Import"
      failed="Nothing was imported"
      submit={importFrom}
      onDone={({ items, warnings }) => {
        for (const warning of warnings) toast.warning(warning);
        toast.success(`Imported ${plural(items.length, 'document')}`);
      }}
    >
      <Field label="Files">
        <Input type="file" name="files" multiple accept=".json,application/json" className="content-center" />
      </Field>
      <Field label="Or paste" hint="One document, or a list of them.">
        <Textarea code name="pasted" className="max-h-64" />
      </Field>
    </FormDialog>
  );
}
