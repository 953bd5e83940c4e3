import type { Dialect } from "../../store/Driver.js"
import { ddl } from "../ddl.js"

export const accounts = (dialect: Dialect) =>
  ddl(
    dialect,
    `
create table settings (name text primary key, value text not null);

-- A user's row outlives the account, so that what they wrote keeps its author.
create table users (
  id text primary key,
  email text not null unique,
  name text not null,
  avatar_url text,
  password_hash text,
  is_active integer not null default 1,
  is_agent integer not null default 0,
  parent_user_id text references users (id),
  agent_team_id text,
  agent_project_id text,
  -- Set for an agent that was made on first use. Such an agent works in every team of its parent's.
  agent_handle text,
  created_at text not null,
  updated_at text not null
);
create unique index users_by_handle on users (parent_user_id, agent_handle);
create index users_by_team on users (agent_team_id);

create table api_keys (
  id text primary key,
  user_id text not null references users (id),
  agent_user_id text references users (id),
  name text not null,
  key_prefix text not null,
  key_hash text not null,
  is_active integer not null default 1,
  created_at text not null,
  last_used_at text,
  expires_at text
);
create index api_keys_by_prefix on api_keys (key_prefix);
create index api_keys_by_user on api_keys (user_id);

create table login_links (
  code_hash text primary key,
  user_id text not null references users (id),
  expires_at text not null
);

create table replies (
  user_id text not null,
  idempotency_key text not null,
  request_hash text not null,
  reply text not null,
  created_at text not null,
  primary key (user_id, idempotency_key)
);
create index replies_by_age on replies (created_at);

create table login_attempts (account text not null, address text not null, expires_at text not null);
create index login_attempts_by_account on login_attempts (account);
create index login_attempts_by_address on login_attempts (address);
`
  )
