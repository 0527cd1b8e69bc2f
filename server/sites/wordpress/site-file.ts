import { z } from 'zod';
import { pastedText } from '../../common/input/validate.ts';
import { commonDetails, siteAddress } from '../contract/driver.ts';
import { homeAddress } from './login/home-address.ts';

export const wordpressFile = z.strictObject({
  ...commonDetails,
  kind: z.literal('wordpress'),
  url: siteAddress.transform(homeAddress),
  user: pastedText,
  password: pastedText,
});

export type WordPressFile = z.output<typeof wordpressFile>;
export type Login = Pick<WordPressFile, 'user' | 'password'>;
