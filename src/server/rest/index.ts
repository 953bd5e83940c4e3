import { accountRoutes } from "./accounts.js"
import { documentRoutes } from "./documents.js"
import { gateRoutes } from "./gates.js"
import { inboxRoutes } from "./inbox.js"
import { issueRoutes } from "./issues.js"
import { teamRoutes } from "./teams.js"
import { templateRoutes } from "./templates.js"

/** The original's REST API. */
export const restRoutes = [
  ...accountRoutes,
  ...teamRoutes,
  ...issueRoutes,
  ...gateRoutes,
  ...documentRoutes,
  ...inboxRoutes,
  ...templateRoutes
]
