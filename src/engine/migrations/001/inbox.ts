import type { Dialect } from "../../store/Driver.js"
import { ddl } from "../ddl.js"

export const inbox = (dialect: Dialect) =>
  ddl(
    dialect,
    `
create table inbox_entries (
  seq serial key,
  id text not null unique,
  recipient_user_id text not null references users (id),
  kind text not null,
  team_id text not null references teams (id) on delete cascade,
  project_id text,
  issue_id text references issues (id) on delete cascade,
  document_id text references documents (id) on delete cascade,
  ritual_id text,
  source_user_id text references users (id),
  created_at text not null,
  read_at text,
  archived_at text,
  mailed_at text,
  title text not null,
  body text
);
create index inbox_by_recipient on inbox_entries (recipient_user_id, created_at);
create index inbox_to_mail on inbox_entries (created_at) where kind = 'gate_pending' and mailed_at is null;
create index inbox_by_issue on inbox_entries (issue_id);
create index inbox_by_document on inbox_entries (document_id);
`
  )
