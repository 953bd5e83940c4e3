import type { Dialect } from "../../store/Driver.js"
import { ddl } from "../ddl.js"

// `issue_search.body` is an issue's identifier, source id, title and description, with letter case folded.
const search: Record<Dialect, ReadonlyArray<string>> = {
  sqlite: [
    "create virtual table issue_search using fts5 (body, tokenize = 'trigram case_sensitive 1', columnsize = 0)",
    "create trigger issue_search_follows after delete on issues begin delete from issue_search where rowid = old.seq; end"
  ],
  postgres: [
    "create table issue_search (rowid bigint primary key references issues (seq) on delete cascade, body text not null)",
    // The index only makes searches quicker, and not every server offers the extension.
    `do $$ begin
       create extension if not exists pg_trgm;
       create index issue_search_trigrams on issue_search using gin (body gin_trgm_ops);
     exception when others then null; end $$`
  ]
}

export const issues = (dialect: Dialect) => [
  ...ddl(
    dialect,
    `
create table issues (
  seq serial key,
  id text not null unique,
  team_id text not null,
  project_id text not null references projects (id) on delete cascade,
  identifier text not null,
  number integer not null,
  -- The id that it had in the tracker that it was imported from.
  source_id text,
  status text not null,
  priority text not null,
  issue_type text not null,
  estimate integer,
  assignee_id text references users (id),
  creator_id text not null references users (id),
  sprint_id text,
  parent_id text references issues (id) on delete set null,
  due_date text,
  completed_at text,
  lease_expires_at text,
  lease_seconds integer,
  created_at text not null,
  updated_at text not null,
  priority_rank integer generated always as (
    case priority when 'urgent' then 0 when 'high' then 1 when 'medium' then 2 when 'low' then 3 else 4 end) stored,
  status_rank integer generated always as (
    case status when 'in_progress' then 0 when 'in_review' then 1 when 'todo' then 2 when 'backlog' then 3
    when 'done' then 4 else 5 end) stored,
  -- Last, so that a filter never has to read past a long description.
  title text not null,
  description text,
  unique (identifier, team_id)
);
create index issues_by_creation on issues (project_id, created_at);
create index issues_by_update on issues (team_id, updated_at);
create index issues_by_project_update on issues (project_id, updated_at);
create index issues_by_status on issues (project_id, status, created_at);
create index issues_by_status_and_priority on issues (project_id, status, priority_rank, created_at);
create index issues_by_status_and_update on issues (project_id, status, updated_at);
create index issues_by_assignee on issues (assignee_id, created_at) where assignee_id is not null;
create index issues_by_parent on issues (parent_id) where parent_id is not null;
create index issues_by_source on issues (lower(source_id)) where source_id is not null;
create index issues_by_lease on issues (lease_expires_at) where lease_expires_at is not null;
create index issues_of_team on issues (team_id, created_at);
create index issues_waiting_in_team on issues (team_id, priority_rank, created_at)
  where status in ('backlog', 'todo') and issue_type <> 'epic';
create index issues_waiting on issues (project_id, priority_rank, created_at)
  where status in ('backlog', 'todo') and issue_type <> 'epic';

create table issue_labels (
  issue_id text not null references issues (id) on delete cascade,
  label_id text not null references labels (id) on delete cascade,
  primary key (issue_id, label_id)
);
create index issue_labels_by_label on issue_labels (label_id);

create table issue_revisions (
  id text not null,
  issue_id text not null references issues (id) on delete cascade,
  version integer not null,
  author_id text references users (id),
  created_at text not null,
  description text,
  primary key (issue_id, version)
);

create table comments (
  seq serial key,
  id text not null,
  issue_id text not null references issues (id) on delete cascade,
  author_id text not null references users (id),
  created_at text not null,
  updated_at text not null,
  content text not null
);
create index comments_by_issue on comments (issue_id, created_at);
create index comments_by_age on comments (created_at);

create table relations (
  seq serial key,
  id text not null,
  issue_id text not null references issues (id) on delete cascade,
  related_issue_id text not null references issues (id) on delete cascade,
  relation_type text not null,
  created_at text not null,
  unique (issue_id, related_issue_id, relation_type)
);
create index relations_incoming on relations (related_issue_id, relation_type, issue_id);
`
  ),
  ...search[dialect]
]
