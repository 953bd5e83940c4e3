import type { Dialect } from "../../store/Driver.js"
import { accounts } from "./accounts.js"
import { documents } from "./documents.js"
import { events } from "./events.js"
import { gates } from "./gates.js"
import { imports } from "./imports.js"
import { inbox } from "./inbox.js"
import { issues } from "./issues.js"
import { teams } from "./teams.js"
import { templates } from "./templates.js"

// Times are UTC text with six fraction digits, booleans are 0 or 1, and enums are their lower-case wire values.
export const statements = (dialect: Dialect) =>
  [accounts, teams, issues, gates, events, documents, inbox, templates, imports].flatMap((tables) => tables(dialect))
