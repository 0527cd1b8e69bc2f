import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { EditPlace } from '../../server/writes/store/review/unsaved-edits.ts';
import { api } from '../api/client.ts';
import { shownField } from '../changes/shown-field.ts';
import { useChangeStrings } from '../changes/strings.ts';
import { Name } from '../components/name.tsx';
import { Loaded } from '../components/states.tsx';
import { UnsavedNotice } from '../editor/unsaved-notice.tsx';
import { CorrectionDialog } from './correction-dialog.tsx';
import type { Corrections } from './corrections.ts';

/** It loads its own change, which may be far down a long write. */
export function UnsavedCorrection({ place, corrections }: { place: EditPlace; corrections: Corrections }): ReactNode {
  const words = useChangeStrings();
  const [isEditing, setEditing] = useState(false);
  const query = useQuery(api.review.change.queryOptions({ change: place.change }, { gcTime: 0 }));
  return (
    <Loaded query={query}>
      {(change) => (
        <>
          <UnsavedNotice onContinue={() => setEditing(true)}>
            <Name>{change.plan.title || words('untitled')}</Name> · {shownField(change.plan, place.name).label}
          </UnsavedNotice>
          {isEditing && (
            <CorrectionDialog
              change={change}
              name={place.name}
              corrections={corrections}
              onClose={() => setEditing(false)}
            />
          )}
        </>
      )}
    </Loaded>
  );
}
