import type { Dialect } from "../../store/Driver.js"
import { ddl } from "../ddl.js"

export const templates = (dialect: Dialect) =>
  ddl(
    dialect,
    `
create table templates (
  id text primary key,
  team_id text not null references teams (id) on delete cascade,
  name text not null,
  description text,
  created_at text not null,
  updated_at text not null,
  -- JSON, as on the wire.
  body text not null,
  unique (team_id, name)
);
`
  )
