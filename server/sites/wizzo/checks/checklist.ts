import { Checklist, type Severity } from '../../../common/checklist.ts';
import { type Guess, GUESSES } from '../guesses.ts';

export class WizzoChecklist extends Checklist {
  guess<Value>(guess: Guess, severity: Severity, test: () => Promise<Value>): Promise<Value | undefined> {
    return this.run(`wizzo_${guess}`, GUESSES[guess], severity, test);
  }
}
