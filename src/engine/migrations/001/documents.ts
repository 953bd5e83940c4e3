import type { Dialect } from "../../store/Driver.js"
import { ddl } from "../ddl.js"

export const documents = (dialect: Dialect) =>
  ddl(
    dialect,
    `
create table documents (
  id text primary key,
  team_id text not null references teams (id) on delete cascade,
  -- From the team's counter named "document".
  number integer not null,
  project_id text references projects (id) on delete cascade,
  sprint_id text references sprints (id) on delete set null,
  author_id text not null references users (id),
  created_at text not null,
  updated_at text not null,
  title text not null,
  icon text,
  content text,
  unique (team_id, number)
);
create index documents_by_project on documents (project_id);

create table document_revisions (
  id text not null,
  document_id text not null references documents (id) on delete cascade,
  version integer not null,
  author_id text references users (id),
  created_at text not null,
  title text not null,
  content text,
  primary key (document_id, version)
);

create table document_comments (
  seq serial key,
  id text not null,
  document_id text not null references documents (id) on delete cascade,
  author_id text not null references users (id),
  created_at text not null,
  updated_at text not null,
  content text not null
);
create index document_comments_by_document on document_comments (document_id, created_at);

create table document_issues (
  document_id text not null references documents (id) on delete cascade,
  issue_id text not null references issues (id) on delete cascade,
  primary key (document_id, issue_id)
);
create index document_issues_by_issue on document_issues (issue_id);

create table document_labels (
  document_id text not null references documents (id) on delete cascade,
  label_id text not null references labels (id) on delete cascade,
  primary key (document_id, label_id)
);
create index document_labels_by_label on document_labels (label_id);
`
  )
