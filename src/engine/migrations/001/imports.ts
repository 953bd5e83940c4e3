import type { Dialect } from "../../store/Driver.js"
import { ddl } from "../ddl.js"

// What each import's file last said, by which the next tells a change at the source from an edit here. These rows
// outlive what they describe, so that what was deleted here stays deleted.
export const imports = (dialect: Dialect) =>
  ddl(
    dialect,
    `
create table imported_issues (
  project_id text not null references projects (id) on delete cascade,
  source text not null,
  source_id text not null,
  origin text not null,
  issue_id text not null,
  baseline text not null,
  primary key (project_id, source, source_id, origin)
);

-- The target is an id in the source. Until an issue with that id is imported, the link waits.
create table imported_links (
  issue_id text not null references issues (id) on delete cascade,
  kind text not null,
  target text not null,
  target_issue_id text,
  primary key (issue_id, kind, target)
);

-- The scope is a project's id, or empty for the import of a whole store.
create table imported_rows (
  scope text not null,
  table_name text not null,
  row_key text not null,
  baseline text not null,
  primary key (scope, table_name, row_key)
);
`
  )
