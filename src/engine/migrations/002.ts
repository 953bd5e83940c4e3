import type { Dialect } from "../store/Driver.js"
import { ddl } from "./ddl.js"

/** Lets a list of one type or priority, or in one of these orders, stop at its limit. */
export const statements = (dialect: Dialect) =>
  ddl(
    dialect,
    `
create index issues_by_type on issues (project_id, issue_type, created_at);
create index issues_by_priority on issues (project_id, priority_rank, created_at);
create index issues_by_status_rank on issues (project_id, status_rank, created_at);
create index issues_by_estimate on issues (project_id, coalesce(estimate, -1), seq);
-- PostgreSQL refuses a long value in an index, and an imported title can be of any length.
${dialect === "sqlite" ? "create index issues_by_title on issues (project_id, title);" : ""}
`
  )
