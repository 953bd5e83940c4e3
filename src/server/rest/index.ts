import { accountRoutes } from "./accounts.js"
import { issueRoutes } from "./issues.js"
import { teamRoutes } from "./teams.js"

/** The original's REST API. */
export const restRoutes = [...accountRoutes, ...teamRoutes, ...issueRoutes]
