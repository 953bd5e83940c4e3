import type { Dialect } from "../../store/Driver.js"
import { ddl } from "../ddl.js"

export const gates = (dialect: Dialect) =>
  ddl(
    dialect,
    `
-- The number is the 24 of APP-S24, and stays when the sprint is renamed.
create table sprints (
  id text primary key,
  project_id text not null references projects (id) on delete cascade,
  number integer not null,
  name text not null,
  description text,
  status text not null,
  start_date text,
  end_date text,
  budget integer,
  points_spent integer not null default 0,
  token_budget integer,
  tokens_spent integer not null default 0,
  limbo integer not null default 0,
  created_at text not null,
  updated_at text not null,
  unique (project_id, number)
);
create unique index sprints_active on sprints (project_id) where status = 'active';
create index issues_by_sprint on issues (sprint_id, created_at) where sprint_id is not null;

create table budget_transactions (
  seq serial key,
  id text not null,
  sprint_id text not null references sprints (id) on delete cascade,
  issue_id text references issues (id) on delete set null,
  user_id text references users (id),
  points integer not null,
  tokens integer,
  issue_identifier text not null,
  issue_title text not null,
  sprint_name text not null,
  created_at text not null
);
create index budget_transactions_by_sprint on budget_transactions (sprint_id, created_at);
create index budget_transactions_by_issue on budget_transactions (issue_id);

create table ritual_groups (
  seq serial key,
  id text not null unique,
  project_id text not null references projects (id) on delete cascade,
  name text not null,
  selection_mode text not null,
  last_selected_ritual_id text,
  created_at text not null,
  unique (project_id, name)
);

-- The conditions are a JSON object.
create table rituals (
  seq serial key,
  id text not null unique,
  project_id text not null references projects (id) on delete cascade,
  name text not null,
  prompt text not null,
  trigger text not null default 'every_sprint',
  approval_mode text not null default 'auto',
  note_required integer not null default 1,
  conditions text,
  group_id text references ritual_groups (id) on delete set null,
  weight double precision not null default 1,
  percentage double precision,
  run text,
  container text,
  runs integer not null default 0,
  is_active integer not null default 1,
  created_at text not null,
  updated_at text not null
);
create index rituals_by_project on rituals (project_id, created_at);

-- An attestation or a run is for an issue or for a sprint. A voided one no longer counts, and stays as history.
create table attestations (
  seq serial key,
  id text not null unique,
  ritual_id text not null references rituals (id) on delete cascade,
  sprint_id text references sprints (id) on delete cascade,
  issue_id text references issues (id) on delete cascade,
  attested_by text not null references users (id),
  attested_at text not null,
  approved_by text references users (id),
  approved_at text,
  voided_at text,
  note text
);
create index attestations_by_issue on attestations (issue_id);
create index attestations_by_sprint on attestations (sprint_id);
create index attestations_by_ritual on attestations (ritual_id, attested_at);
create index attestations_unapproved on attestations (issue_id) where approved_at is null and voided_at is null;

create table ritual_runs (
  seq serial key,
  id text not null,
  ritual_id text not null references rituals (id) on delete cascade,
  sprint_id text references sprints (id) on delete cascade,
  issue_id text references issues (id) on delete cascade,
  user_id text not null references users (id),
  exit_code integer not null,
  git_commit text,
  dirty integer not null,
  created_at text not null,
  voided_at text,
  run text not null,
  container text,
  log text
);
create index ritual_runs_by_issue on ritual_runs (issue_id);
create index ritual_runs_by_sprint on ritual_runs (sprint_id);

-- A claim or a close that rituals refused, kept with what it asked for until it fires or is canceled.
create table intents (
  id text primary key,
  issue_id text not null references issues (id) on delete cascade,
  intent_type text not null,
  user_id text not null references users (id),
  assignee_id text references users (id),
  lease_seconds integer,
  estimate integer,
  created_at text not null,
  touched_at text not null,
  unique (issue_id, intent_type)
);

create table intent_blockers (
  intent_id text not null references intents (id) on delete cascade,
  ritual_id text not null references rituals (id) on delete cascade,
  primary key (intent_id, ritual_id)
);
`
  )
