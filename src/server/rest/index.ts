import { accountRoutes } from "./accounts.js"
import { gateRoutes } from "./gates.js"
import { issueRoutes } from "./issues.js"
import { teamRoutes } from "./teams.js"

/** The original's REST API. */
export const restRoutes = [...accountRoutes, ...teamRoutes, ...issueRoutes, ...gateRoutes]
