import type { Dialect } from "../../store/Driver.js"
import { ddl } from "../ddl.js"

// The log is append-only and outlives what it describes, so it has no foreign keys.
export const events = (dialect: Dialect) =>
  ddl(
    dialect,
    `
create table events (
  seq serial key,
  id text not null,
  activity_type text not null,
  created_at text not null,
  team_id text not null,
  project_id text,
  sprint_id text,
  user_id text,
  issue_id text,
  document_id text,
  ritual_id text,
  issue_identifier text,
  issue_title text,
  issue_status text,
  issue_assignee_id text,
  label_ids text,
  document_title text,
  document_icon text,
  sprint_name text,
  field_name text,
  old_value text,
  new_value text
);
create index events_by_team on events (team_id, seq);
create index events_by_project on events (project_id, seq);
create index events_by_issue on events (issue_id, seq);

create table notices (
  seq serial key,
  team_id text not null,
  project_id text,
  recipient_user_id text,
  created_at text not null,
  frame text not null
);
create index notices_by_age on notices (created_at);
`
  )
