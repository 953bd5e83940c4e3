import type { Dialect } from "../../store/Driver.js"
import { ddl } from "../ddl.js"

export const teams = (dialect: Dialect) =>
  ddl(
    dialect,
    `
create table teams (
  id text primary key,
  name text not null,
  key text not null unique,
  description text,
  logo_url text,
  created_at text not null,
  updated_at text not null
);

create table members (
  id text primary key,
  user_id text not null references users (id),
  team_id text not null references teams (id) on delete cascade,
  role text not null,
  joined_at text not null,
  unique (user_id, team_id)
);
create index members_by_team on members (team_id);

create table invitations (
  id text primary key,
  team_id text not null references teams (id) on delete cascade,
  email text not null,
  role text not null,
  status text not null,
  token_hash text not null unique,
  invited_by_id text references users (id),
  created_at text not null,
  expires_at text not null
);

create table projects (
  id text primary key,
  team_id text not null references teams (id) on delete cascade,
  name text not null,
  key text not null,
  description text,
  color text not null default '#6366f1',
  icon text,
  lead_id text references users (id),
  estimate_scale text not null default 'fibonacci',
  unestimated_handling text not null default 'default_one_point',
  default_sprint_budget integer,
  human_rituals_required integer not null default 0,
  require_estimate_on_claim integer not null default 0,
  created_at text not null,
  updated_at text not null,
  unique (team_id, key)
);

-- Counters outlive what they number, so that no identifier is ever used twice.
create table counters (
  team_id text not null references teams (id) on delete cascade,
  name text not null,
  value integer not null,
  primary key (team_id, name)
);

create table labels (
  id text primary key,
  team_id text not null references teams (id) on delete cascade,
  name text not null,
  color text not null default '#6366f1',
  description text,
  created_at text not null,
  unique (team_id, name)
);
`
  )
