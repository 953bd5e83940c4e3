import type { Dialect } from "../../store/Driver.js"
import { accounts } from "./accounts.js"
import { events } from "./events.js"
import { gates } from "./gates.js"
import { issues } from "./issues.js"
import { teams } from "./teams.js"

// Times are UTC text with six fraction digits, booleans are 0 or 1, and enums are their lower-case wire values.
export const statements = (dialect: Dialect) =>
  [accounts, teams, issues, gates, events].flatMap((tables) => tables(dialect))
