import { Problem } from '../../common/problem.ts';
import type { DriverContext, Driver } from '../contract/driver.ts';
import type { Site } from '../contract/site.ts';
import { SiteHttp } from '../http/site-http.ts';
import { discoverWizzo } from './discover.ts';
import { PanelsGateway } from './panels/panels-gateway.ts';
import { type WizzoFile, wizzoFile } from './site-file.ts';
import { McpEndpoint } from './token/mcp-endpoint.ts';
import { TokenGateway } from './token/token-gateway.ts';
import { ToolClient } from './token/tool-client.ts';
import { wizzoSite } from './wizzo-site.ts';

/** By token where the file has one, and otherwise by panels. */
function connect(file: WizzoFile, context: DriverContext): Site {
  const { notes, database } = context;
  const { url, allowPlainHttp, token, admin } = file;

  if (token) {
    const http = new SiteHttp({ url, allowPlainHttp, secrets: [token] });
    const tools = new ToolClient(new McpEndpoint(http, url, { get: async () => token }, notes));
    return wizzoSite(new TokenGateway(tools, token), http, context);
  }

  const openStream = admin?.throughSsh ? database?.openStream?.bind(database) : undefined;
  if (!admin || !database || (admin.throughSsh && !openStream)) {
    const message =
      'Connecting by panels needs the admin and the database, and going through SSH needs its SSH settings. Add them.';
    throw new Problem('incomplete_site_file', message);
  }
  const secrets: string[] = [];
  const http = new SiteHttp({ url, allowPlainHttp, secrets, openStream });
  const gateway = new PanelsGateway({
    http,
    root: url,
    admin,
    database,
    prefix: file.database?.prefix,
    notes,
    secrets,
  });
  return wizzoSite(gateway, http, context);
}

export const wizzo: Driver<typeof wizzoFile> = {
  file: wizzoFile,
  pace: { batchSize: 1, lanes: 4 },
  discover: discoverWizzo,
  connect,
  needsDatabase: ({ token }) => !token,
};
